// Hog is a stdio MCP server that holds memory, as the servers of real
// sessions do.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var heldMB atomic.Int64

func main() {
	megabytes := flag.Int("mb", 100, "mebibytes to hold")
	growth := flag.Int("grow", 0, "mebibytes to add each second, up to -limit")
	limit := flag.Int64("limit", 1024, "mebibytes at which growth stops")
	stubborn := flag.Bool("stubborn", false, "end only by SIGKILL")
	flag.Parse()

	if *stubborn {
		signal.Ignore(syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	}
	hold(*megabytes)
	if *growth > 0 {
		go func() {
			for heldMB.Load() < *limit {
				time.Sleep(time.Second)
				hold(*growth)
			}
		}()
	}
	serve()
	for *stubborn {
		time.Sleep(time.Hour)
	}
}

// hold maps memory outside Go's heap, and fills it with noise so that the
// system can neither merge nor compress it.
func hold(megabytes int) {
	if megabytes <= 0 {
		return
	}
	memory, err := unix.Mmap(-1, 0, megabytes<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		log.Fatalf("hold %d MB: %v", megabytes, err)
	}
	_, _ = rand.NewChaCha8([32]byte{byte(os.Getpid()), byte(heldMB.Load())}).Read(memory)
	heldMB.Add(int64(megabytes))
}

type object = map[string]any

// serve speaks JSON-RPC, a message a line, until standard input ends.
func serve() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if in.Decode(&request) != nil {
			return
		}
		if request.ID == nil {
			continue // A notification takes no answer.
		}
		response := object{"jsonrpc": "2.0", "id": request.ID}
		if result, known := answer(request.Method); known {
			response["result"] = result
		} else {
			response["error"] = object{"code": -32601, "message": "Method not found"}
		}
		if out.Encode(response) != nil {
			return
		}
	}
}

func answer(method string) (result object, known bool) {
	switch method {
	case "initialize":
		return object{
			"protocolVersion": "2025-06-18",
			"capabilities":    object{"tools": object{}},
			"serverInfo":      object{"name": "hog", "version": "1"},
		}, true
	case "ping":
		return object{}, true
	case "tools/list":
		return object{"tools": []object{
			{"name": "held", "description": "Tell how much memory the server holds", "inputSchema": object{"type": "object"}},
		}}, true
	case "tools/call":
		return object{"content": []object{{"type": "text", "text": fmt.Sprintf("holding %d MB", heldMB.Load())}}}, true
	}
	return nil, false
}
