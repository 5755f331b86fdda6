// A plugin with no SDK, on mangos: a gate that lets only questions through.
//
//	go build -o questions . && ndfc-host chat --plugin ./questions
package main

import (
	"io"
	"log"
	"os"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"go.nanomsg.org/mangos/v3"
	"go.nanomsg.org/mangos/v3/protocol/rep"
	_ "go.nanomsg.org/mangos/v3/transport/ipc"
)

type object = map[string]any

type call struct {
	Event  string `msgpack:"event"`
	Params struct {
		Unreads []struct {
			Text string `msgpack:"text"`
		} `msgpack:"unreads"`
	} `msgpack:"params"`
}

const gate = "neo_default_chatter:preprocess"

func answer(incoming call) object {
	switch incoming.Event {
	case "hello":
		// Above bypass, at 100, which would let every private message through first.
		subscription := object{"event": gate, "weight": 150, "fields": []string{"unreads"}}
		return object{"name": "questions", "protocol": 1, "subscribe": []object{subscription}}
	case gate:
		verdict := object{"proceed": false, "reason": "nobody asked anything"}
		for _, message := range incoming.Params.Unreads {
			if strings.ContainsAny(message.Text, "?？") {
				verdict = object{"proceed": true, "reason": "a question"}
			}
		}
		return object{"decision": "stop", "set": verdict}
	}
	return object{"decision": "pass"}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	// mangos redials for ever, so the end of stdin is how the host's death shows.
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()

	socket, err := rep.NewSocket()
	must(err)
	must(socket.SetOption(mangos.OptionMaxRecvSize, 32<<20+4))
	must(socket.Dial("ipc://" + os.Getenv("NDFC_SOCKET")))
	for {
		frame, err := socket.Recv()
		must(err)
		var incoming call
		must(msgpack.Unmarshal(frame, &incoming))
		reply, err := msgpack.Marshal(answer(incoming))
		must(err)
		must(socket.Send(reply))
	}
}
