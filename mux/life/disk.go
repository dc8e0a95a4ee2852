package life

import (
	"cmp"
	"errors"
	"reflect"
	"time"

	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/store"
)

const (
	// checkpointAfter is how long after a change the screen is stored, and the draft made safe from a power cut.
	checkpointAfter = 2 * time.Second
	diskRetry       = 10 * time.Second
	// A lease that is in use is asked for again until claimLimit has passed, which outlasts a park.
	claimRetry = 25 * time.Millisecond
	claimLimit = 30 * time.Second
)

// disk is what the store has of the session. It gets one effect at a time.
type disk struct {
	busy  Effect // a Claim or a Persist, or nil
	keys  int    // how many the draft of that Persist includes
	lease store.ID
	// record and draft are as last read or written. record is zero if there is none.
	record store.Record
	draft  store.Draft

	// err is the failure that holds back the next effect until retryAt.
	err               error
	failedAt, retryAt time.Time
	inUseSince        time.Time
	checkpointAt      time.Time
	warned            bool
	// announce is set when Resumed is due, which waits for what was stored to be read.
	announce bool
}

func (d *disk) tryAgain() { d.err, d.retryAt, d.inUseSince = nil, time.Time{}, time.Time{} }

func (d *disk) checkpointBy(at time.Time) {
	if d.checkpointAt.IsZero() || at.Before(d.checkpointAt) {
		d.checkpointAt = at
	}
}

// recordToStore returns the record as the store should have it in this phase.
func (s State) recordToStore() store.Record {
	r := s.Record
	switch p := s.Phase.(type) {
	case Parking:
		if park := p.By.Request.(Park); p.Stage == Recording {
			r.Live, r.Reason, r.StoppedAt, r.Note = false, park.Reason, p.Since, cmp.Or(park.Note, r.Note)
			break
		}
		r.Live, r.Reason = true, ""
	case Live, Moving:
		r.Live, r.Reason = true, ""
	}
	return r
}

func (s State) draftToStore() store.Draft {
	o := s.Outbox
	if s.Report.Secret {
		o.Box = store.Draft{Stash: o.Box.Stash}
	}
	return o.all()
}

// recordUnstored does not count the time of the last key, which is not worth a write of its own.
func (s State) recordUnstored() bool {
	wanted := s.recordToStore()
	wanted.LastUsed = s.disk.record.LastUsed
	return !reflect.DeepEqual(wanted, s.disk.record)
}

func (s State) draftUnstored() bool { return !s.draftToStore().Equal(s.disk.draft) }

// hasContent reports whether a wake would bring anything back.
func (s State) hasContent() bool {
	return s.Record.ID != "" && (s.Record.Used() || s.Record.Annotated() || !s.draftToStore().Empty())
}

func (s State) worthStoring() bool { return s.hasContent() || s.disk.record.ID != "" }

func (s *step) claim(claim Claim) {
	claim.Record = s.Record
	s.disk.busy = claim
	s.emit(claim)
}

func (s *step) persist(p Persist) {
	s.disk.busy, s.disk.keys = p, len(s.Outbox.Keys)
	s.emit(p)
}

// persistAll writes everything, changed or not: the store may have been damaged since.
func (s *step) persistAll(screen bool, then AfterPersist) {
	s.disk.checkpointAt = time.Time{}
	s.persist(Persist{Record: new(s.recordToStore()), Draft: new(s.draftToStore()), Screen: screen, Then: then})
}

// leased reports whether the disk is free and has this conversation's lease, and otherwise works towards that.
func (s *step) leased() bool {
	switch d := &s.disk; {
	case d.busy != nil:
	case d.lease != "" && d.lease != s.Record.ID:
		s.persist(Persist{Then: Remove})
	case s.Record.ID == "" || !s.reached(d.retryAt):
	case d.lease == "":
		s.claim(Claim{})
	default:
		return true
	}
	return false
}

// keepStored follows a running session on disk, so that a crash finds it there.
func (s *step) keepStored() {
	d := &s.disk
	if !s.leased() {
		return
	}
	if d.announce {
		d.announce = false
		s.publish(Resumed{})
	}
	if !s.worthStoring() {
		return
	}
	var p Persist
	if s.recordUnstored() {
		p.Record = new(s.recordToStore())
	}
	if s.draftUnstored() {
		p.Draft, p.Survives = new(s.draftToStore()), store.Kill
		d.checkpointBy(s.now.Add(checkpointAfter))
	}
	switch {
	case p != Persist{}:
		s.persist(p)
	case d.checkpointAt.IsZero() || !s.reached(d.checkpointAt):
	case !s.hasContent() && s.Untouched(): // its only draft has been deleted
		d.checkpointAt = time.Time{}
		s.persist(Persist{Then: Remove})
	default:
		s.persistAll(s.Phase == Live{}, Keep)
	}
}

func (e Persisted) apply(s *step) {
	d, err := &s.disk, e.Err
	p := d.busy.(Persist)
	d.busy = nil
	if err == nil && p.Record != nil {
		d.record = *p.Record
	}
	if err == nil && p.Draft != nil {
		d.draft = *p.Draft
		// Without the lease, another process may use the stored keys up, so they must count as stored.
		if p.Then == Release {
			s.Outbox = Outbox{Restored: d.draft, Keys: s.Outbox.Keys[d.keys:]}
		}
	}
	if p.Then == Remove {
		d.record, d.draft = store.Record{}, store.Draft{}
	}
	if p.Then != Keep {
		d.lease = ""
	}
	s.diskResult(err)
}

// diskResult tells of a failure once, and not at every key on a full disk. A park or a wake tells of its own.
func (s *step) diskResult(err error) {
	d := &s.disk
	if d.tryAgain(); err == nil {
		return
	}
	d.err, d.failedAt, d.retryAt = err, s.now, s.now.Add(diskRetry)
	_, parking := s.Phase.(Parking)
	waking, isWaking := s.Phase.(Waking)
	if isWaking && waking.Stage == Claiming || errors.Is(err, ErrElsewhere) || d.warned {
		return
	}
	if d.warned = true; !parking {
		s.publish(Failed{ErrNotStored.Because(err)})
	}
}

func (e Claimed) apply(s *step) {
	d := &s.disk
	claim := d.busy.(Claim)
	d.busy = nil
	if d.inUseSince = cmp.Or(d.inUseSince, s.now); errors.Is(e.Err, ErrInUse) && s.now.Sub(d.inUseSince) < claimLimit {
		d.retryAt = s.now.Add(claimRetry)
		return
	}
	current := claim.Record.ID == s.Record.ID
	if e.Held && d.lease == "" {
		d.lease = claim.Record.ID
		if current {
			s.adoptStored(e.Record, e.Draft)
		}
	}
	if !current {
		return
	}
	w, waking := s.Phase.(Waking)
	switch {
	case claim.Wake != nil && e.Held && !waking: // it was called off, so its errors no longer matter
		s.diskResult(nil)
	case claim.Wake != nil && e.Held:
		s.diskResult(nil)
		w.prepared(s, e)
	default:
		s.diskResult(e.Err)
	}
	if _, parking := s.Phase.(Parking); errors.Is(e.Err, ErrElsewhere) && (parking || s.Phase == Live{}) {
		s.markStopped(store.ByHand, s.now)
		s.stop(Duplicate, e.Err)
	}
}

// adoptStored takes in what another process may have stored while the lease was not ours.
func (s *step) adoptStored(record store.Record, stored store.Draft) {
	d, o := &s.disk, &s.Outbox
	stopping, _ := s.Phase.(Stopping)
	ran := s.Running() || stopping.Cause == ByPark || stopping.Cause == ByCrash
	switch {
	case record.ID == "":
	case ran:
		s.Record = inherit(s.Record, record)
	default:
		s.Record = record
	}
	switch {
	case o.Restored.Equal(d.draft): // even if that is the same, it has the store's copy of each image
		o.Restored = stored
	case stored.Equal(d.draft):
	default:
		o.Restored = draft.Join(stored, o.Restored)
	}
	d.record, d.draft = record, stored
}
