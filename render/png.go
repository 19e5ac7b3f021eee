package render

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
)

// PNG encodes an opaque picture. image/png tries five filters on every row, which
// takes three times as long, and for a screen "Up" alone does about as well.
func PNG(picture *image.RGBA) []byte {
	const bitsPerSample, trueColour, filterUp = 8, 2, 2
	bounds := picture.Rect

	var pixels bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&pixels, zlib.BestSpeed) // the level is valid, and a buffer takes every write
	above, filtered := make([]byte, 4*bounds.Dx()), make([]byte, 1+3*bounds.Dx())
	filtered[0] = filterUp
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		row := picture.Pix[picture.PixOffset(bounds.Min.X, y):][:len(above)]
		for x := range bounds.Dx() {
			now, was, to := row[4*x:][:3], above[4*x:][:3], filtered[1+3*x:][:3]
			to[0], to[1], to[2] = now[0]-was[0], now[1]-was[1], now[2]-was[2]
		}
		_, _ = packer.Write(filtered)
		above = row
	}
	_ = packer.Close()

	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(bounds.Dx())), uint32(bounds.Dy()))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(size, bitsPerSample, trueColour, 0, 0, 0))
	return appendChunk(appendChunk(file, "IDAT", pixels.Bytes()), "IEND", nil)
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
