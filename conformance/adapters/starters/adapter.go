// A starter for a reader in Go. Put your library in the place of `read`, and run:
//
//	go build adapter.go && worldcodec conform -- ./adapter
package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
)

// Stands for your library: the heights of a WDL's tiles. A panic counts as a crash.
func read(file []byte) (any, error) {
	_, table, _ := bytes.Cut(file, []byte("FOAM"))
	var offsets [1 + 4096]uint32 // after the chunk's size
	err := binary.Read(bytes.NewReader(table), binary.LittleEndian, &offsets)
	tiles := map[int]*[545]int16{}
	for slot, offset := range offsets[1:] {
		if offset != 0 && err == nil {
			tiles[slot] = new([545]int16)
			heights := file[min(int(offset)+8, len(file)):]
			err = binary.Read(bytes.NewReader(heights), binary.LittleEndian, tiles[slot])
		}
	}
	return tiles, err
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // Standard output is for replies alone.
	for {
		var request struct {
			Op   string
			Data []byte
		}
		if requests.Decode(&request) != nil {
			return
		}
		if request.Op == "hello" {
			replies.Encode(map[string]any{"name": "mylib", "formats": []string{"wdl"}, "ops": []string{"dump"}})
		} else if objects, err := read(request.Data); err != nil {
			replies.Encode(map[string]any{"rejected": err.Error()})
		} else if err := replies.Encode(map[string]any{"json": objects}); err != nil {
			replies.Encode(map[string]any{"unsupported": err.Error()}) // Go's JSON has no NaN.
		}
	}
}
