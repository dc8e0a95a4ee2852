package text

import (
	"strings"

	"github.com/parkmux/parkmux/hooks"
)

// What stands in the way of a wake, and the ways on.
var (
	folderGone     = Message{"The folder %s is gone.", "資料夾 %s 已不存在。"}
	otherProgram   = Message{"It ran %s, which is gone. Run %s instead?", "它原本執行的 %s 已不存在。要改為執行 %s 嗎？"}
	otherEndpoint  = Message{"This terminal would send it to %s, not %s.", "這個終端機會將對話送往 %s，而非 %s。"}
	otherVariables = Message{"This terminal has another %s than it had.", "這個終端機的 %s 與它原本的不同。"}
	otherLogin     = Message{"It ran as %s, and you are now logged in as %s.", "它原本以 %s 執行，而你目前登入的是 %s。"}
	secretsGone    = Message{"Not stored, as it may be secret: %s.", "可能是機密，因此沒有儲存：%s。"}
	filesGone      = Message{"It was started with %s, which is gone.", "它啟動時使用的 %s 已不存在。"}
	flagRefused    = Message{"Claude Code refuses %s: %s", "Claude Code 拒絕 %s：%s"}
	mayRestrict    = Message{"That may have restricted the session.", "它可能曾限制這個工作階段。"}
	removedCopy    = Message{"Its transcript has been removed, but parkmux has a copy.", "它的對話紀錄已被移除，但 parkmux 保有副本。"}
	transcriptGone = Message{"Its conversation has been deleted.", "它的對話已被刪除。"}

	// WakeIn is the way on for a folder that is gone.
	WakeIn = Message{"Wake in %s", "在 %s 喚醒"}
)

func describeObstacle(o *hooks.Obstacle) string {
	var sentences []string
	say := func(sentence string) { sentences = append(sentences, sentence) }
	switch o.Hurdle {
	case hooks.FolderGone:
		say(folderGone.With(Path(o.Was)))
	case hooks.OtherProgram:
		say(otherProgram.With(Path(o.Was), Path(o.Now)))
	case hooks.OtherEnvironment:
		if o.Was != o.Now {
			say(otherEndpoint.With(o.Now, o.Was))
		}
		if len(o.Names) > 0 {
			say(otherVariables.With(List(o.Names)))
		}
	case hooks.OtherLogin:
		say(otherLogin.With(o.Was, o.Now))
	case hooks.SecretsWithheld:
		say(secretsGone.With(List(o.Names)))
	case hooks.FilesGone:
		var flags []string
		for _, flag := range o.Names {
			name, path, _ := strings.Cut(flag, "=")
			flags = append(flags, name+" "+Path(path))
		}
		say(filesGone.With(List(flags)))
	case hooks.FlagRefused:
		say(flagRefused.With(List(o.Names), o.Now))
	case hooks.TranscriptRemoved:
		say(removedCopy.String())
	case hooks.ConversationGone:
		say(transcriptGone.String())
	}
	if o.Restricts {
		say(mayRestrict.String())
	}
	return strings.Join(sentences, " ")
}

// WayPast names the choice that consents to a hurdle.
func WayPast(hurdle hooks.Hurdle) Message {
	switch hurdle {
	case hooks.SecretsWithheld, hooks.FilesGone, hooks.FlagRefused:
		return Message{"Wake without it", "略過並喚醒"}
	case hooks.TranscriptRemoved:
		return Message{"Put it back", "放回副本"}
	case hooks.ConversationGone:
		return Message{"Start afresh", "重新開始"}
	}
	return Message{"Wake anyway", "仍要喚醒"}
}
