package text

import (
	"strconv"
	"strings"

	"github.com/parkmux/parkmux/mux/config"
)

func describeConfig(e *config.Error) string {
	place := Path(e.Path)
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	return place + ": " + configFault(e)
}

func configFault(e *config.Error) string {
	want := Form(e.Want, e.Choices)
	switch e.Kind {
	case config.Unreadable:
		return Message{"cannot be read: %s", "無法讀取：%s"}.With(Describe(e.Err))
	case config.TooLarge:
		return Message{"is larger than %s, so it is no config file.", "大於 %s，不像是設定檔。"}.With(Size(config.MaxFileSize))
	case config.NeedsQuotes:
		return Message{"the value needs plain quotes. Write: %s", "值需要加上半形引號。請寫成：%s"}.With(e.Suggestion)
	case config.Backslash:
		return Message{"a backslash needs single quotes. Write: %s", "反斜線需要使用單引號。請寫成：%s"}.With(e.Suggestion)
	case config.UnknownKey:
		if e.Suggestion != "" {
			return Message{"there is no setting %s. Did you mean %s?", "沒有 %s 這項設定。你是指 %s 嗎？"}.With(e.Key, e.Suggestion)
		}
		return Message{"there is no setting %s. Remove it.", "沒有 %s 這項設定，請移除。"}.With(e.Key)
	case config.DuplicateKey:
		return Message{"%s is already set on line %d. Remove one.", "%s 已在第 %d 行設定過，請移除其中一個。"}.With(e.Key, e.FirstLine)
	case config.BadValue:
		return Message{"%s cannot be “%s”. It takes %s.", "%s 不能是「%s」，應為%s。"}.With(e.Key, e.Value, want)
	case config.MissingUnit:
		return Message{"%s = %s needs a unit. It takes %s.", "%s = %s 缺少單位，應為%s。"}.With(e.Key, e.Value, want)
	case config.AmbiguousComma:
		return Message{"the comma in %s = %s can be read in two ways. Use a point, or nothing.", "%s = %s 中的逗號有兩種解讀，請改用小數點或刪除。"}.With(e.Key, e.Value)
	case config.Negative:
		return Message{"%s = %s cannot be negative.", "%s = %s 不能是負數。"}.With(e.Key, e.Value)
	case config.OutOfRange:
		return Message{"%s = %s must be from %s to %s.", "%s = %s 必須介於 %s 與 %s 之間。"}.With(e.Key, e.Value, e.Min, e.Max)
	case config.PlainPrefix:
		return Message{"“%s” is needed for typing, so it cannot be the prefix. Use a chord such as ctrl+q.", "輸入文字時需要「%s」，不能作為前綴鍵。請改用 ctrl+q 之類的組合鍵。"}.With(e.Value)
	case config.LeadingDash:
		return Message{"%s = %s cannot start with a dash.", "%s = %s 不能以連字號開頭。"}.With(e.Key, e.Value)
	case config.KeyClash:
		return Message{"%s and %s both have the key %s. Change one.", "%s 與 %s 都使用按鍵 %s，請變更其中一個。"}.With(e.Key, e.Other, e.Value)
	}
	return Message{"“%s” is not TOML (%v).", "「%s」不是有效的 TOML（%v）。"}.With(e.Value, Describe(e.Err))
}

// Form says what values a setting takes.
func Form(want config.Want, choices []string) string {
	if want == config.WantChoice {
		return Message{"one of %s", "下列之一：%s"}.With(strings.Join(choices, ", "))
	}
	return [...]Message{
		config.WantProgram:        {`a program's name or path`, "程式名稱或路徑"},
		config.WantKey:            {`a key, such as "ctrl+q"`, `按鍵，例如 "ctrl+q"`},
		config.WantKeys:           {`a key, or a list such as ["x", "ctrl+x"]`, `按鍵或按鍵清單，例如 ["x", "ctrl+x"]`},
		config.WantBool:           {"true or false", "布林值 true 或 false"},
		config.WantCount:          {"a whole number", "整數"},
		config.WantDuration:       {`a time, such as "90s", "1h30m" or "2d"`, `時間長度，例如 "90s"、"1h30m" 或 "2d"`},
		config.WantSize:           {`a size, such as "150MB" or "1.5GB"`, `容量，例如 "150MB" 或 "1.5GB"`},
		config.WantSizeOrOff:      {`a size, such as "4GB", or "off"`, `容量（例如 "4GB"）或 "off"`},
		config.WantPercentOrSize:  {`a share, such as "10%", or a size`, `百分比（例如 "10%"）或容量`},
		config.WantTimeOfDayOrOff: {`a time of day, such as "01:00", or "off"`, `時刻（例如 "01:00"）或 "off"`},
		config.WantModel:          {`a model, such as "haiku"`, `模型，例如 "haiku"`},
		config.WantTable:          {"a table, with settings under it", "表格，並在其下列出設定"},
	}[want].String()
}
