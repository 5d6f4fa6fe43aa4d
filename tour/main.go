// Tour draws the pictures of docs/tour.md. The calls of fairkl are all in tour.go.
//
//	go -C tour run . DIR
package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		log.Fatal("usage: tour DIR")
	}
	if err := writePictures(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func writePictures(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, p := range map[string]picture{
		"kernels":    kernels(),
		"bandwidth":  bandwidth(),
		"centering":  centering(),
		"dependence": dependence(),
		"debiasing":  debiasing(),
		"shift":      shift(),
		"fourier":    fourier(),
	} {
		if err := writePNG(filepath.Join(dir, name+".png"), p); err != nil {
			return err
		}
	}
	return nil
}

func writePNG(path string, p picture) error {
	canvas := vgimg.PngCanvas{Canvas: vgimg.New(p.width(), height)}
	p.draw(draw.New(canvas))
	var png bytes.Buffer
	if _, err := canvas.WriteTo(&png); err != nil {
		return err
	}
	return os.WriteFile(path, png.Bytes(), 0o666)
}
