package picture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
)

// fonts holds a monospaced face in its styles, and faces for what it lacks.
type fonts struct {
	regular, bold, italic font.Face
	fallbacks             []font.Face
}

// fallbackFiles are used where installed: symbols first, then CJK.
var fallbackFiles = []string{"DejaVuSans.ttf", "Symbola_hint.ttf", "NotoSansCJK-Regular.ttc"}

func loadFonts() (*fonts, error) {
	installed := installedFonts()
	var failures []error
	load := func(file string) font.Face {
		if installed[file] == "" {
			return nil
		}
		face, err := loadFace(installed[file])
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", installed[file], err))
		}
		return face
	}
	f := &fonts{regular: load("DejaVuSansMono.ttf"), bold: load("DejaVuSansMono-Bold.ttf"), italic: load("DejaVuSansMono-Oblique.ttf")}
	if f.regular == nil {
		failures = append(failures, errors.New("pictures need the font DejaVu Sans Mono: on Debian, "+
			"install fonts-dejavu-core, with fonts-symbola for symbols and fonts-noto-cjk for CJK"))
	}
	for _, file := range fallbackFiles {
		f.fallbacks = append(f.fallbacks, load(file))
	}
	return f, errors.Join(failures...)
}

// installedFonts maps file names to paths.
func installedFonts() map[string]string {
	home, _ := os.UserHomeDir()
	paths := map[string]string{}
	for _, dir := range []string{"/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts", home + "/.local/share/fonts", home + "/Library/Fonts"} {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			paths[filepath.Base(path)] = path
			return nil
		})
	}
	return paths
}

func loadFace(path string) (font.Face, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	collection, err := opentype.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	first, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(first, &opentype.FaceOptions{Size: fontSize, DPI: 72})
}

// faceFor returns the best face that has a glyph for r.
func (f *fonts) faceFor(r rune, bold, italic bool) font.Face {
	var faces []font.Face
	if bold {
		faces = append(faces, f.bold)
	}
	if italic {
		faces = append(faces, f.italic)
	}
	for _, face := range append(append(faces, f.regular), f.fallbacks...) {
		if face == nil {
			continue
		}
		if _, ok := face.GlyphAdvance(r); ok {
			return face
		}
	}
	return f.regular
}
