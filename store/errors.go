package store

import (
	"errors"
	"fmt"
	"io/fs"
)

var (
	// ErrHeld means that someone else holds the session's lease.
	ErrHeld = errors.New("session is held by another process")
	// ErrNotFound means that nothing is stored. It is fs.ErrNotExist.
	ErrNotFound = fs.ErrNotExist
	// ErrClosed means that a lease or window was used after Close or Remove.
	ErrClosed = fs.ErrClosed
	// ErrTooLarge means that a file is past the size limit for its kind.
	ErrTooLarge = errors.New("file is too large")
)

// NotPrivateError reports a folder that someone else owns, or a symlink where
// a private folder should be.
type NotPrivateError struct {
	Path  string
	Owner int
}

func (e *NotPrivateError) Error() string {
	return fmt.Sprintf("%s is not a private folder (owner: uid %d)", e.Path, e.Owner)
}

// InvalidError reports a value that is unfit to name a file or be an argument.
type InvalidError struct {
	Field string // as it is spelled in JSON
	Value string
}

func (e *InvalidError) Error() string {
	return fmt.Sprintf("invalid %s %.80q", e.Field, e.Value)
}

// ProblemKind says why a file could not be used.
type ProblemKind int

const (
	// Unreadable: reading failed, so nothing is known. The file is left alone.
	Unreadable ProblemKind = iota
	// Damaged: the content is not valid. Clean-up sets the file aside, and never deletes it.
	Damaged
	// Newer: a later parkmux wrote it. The file is left alone.
	Newer
)

// Problem is a stored file that cannot be used. As an error it is a *Problem.
type Problem struct {
	Kind   ProblemKind
	ID     ID     // the session, if the file belongs to one
	Path   string // where the file is now
	Format int    // the file's version, for Newer
	Err    error  // the cause
	// SetAside is true for a damaged file that has been moved out of the way.
	SetAside bool
}

func (p *Problem) Error() string { return fmt.Sprintf("%s: %v", p.Path, p.Err) }

func (p *Problem) Unwrap() error { return p.Err }

func isProblem(err error, kind ProblemKind) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Kind == kind
}
