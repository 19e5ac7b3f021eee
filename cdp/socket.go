package cdp

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"

	"github.com/gorilla/websocket"
)

// MaxMessage is the size of the largest message that is read, in bytes.
const MaxMessage = 256 << 20

// Address says where a target's WebSocket is.
type Address struct {
	URL  url.URL
	Host string // the Host header, where it has to differ from the URL's
}

// ErrRejected is returned by Open when the port answers but not with a WebSocket.
var ErrRejected = errors.New("the WebSocket was refused")

// upgrade makes a WebSocket of a connection, or closes it.
func upgrade(ctx context.Context, link net.Conn, at Address) (*websocket.Conn, error) {
	// Gorilla does not watch the context during the handshake.
	unwatch := context.AfterFunc(ctx, func() { _ = link.Close() })
	given := func(context.Context, string, string) (net.Conn, error) { return link, nil }
	dialer := websocket.Dialer{ReadBufferSize: 32 << 10, NetDialContext: given, NetDialTLSContext: given}
	header := http.Header{}
	if at.Host != "" {
		header.Set("Host", at.Host)
	}
	socket, response, err := dialer.DialContext(context.WithoutCancel(ctx), at.URL.String(), header)
	if response != nil {
		_ = response.Body.Close()
	}
	switch {
	case !unwatch():
		return nil, context.Cause(ctx)
	case errors.Is(err, websocket.ErrBadHandshake):
		return nil, fmt.Errorf("%w (%s)", ErrRejected, response.Status)
	case err != nil:
		return nil, err
	}
	socket.SetReadLimit(MaxMessage)
	return socket, nil
}

// frame wraps a message in one masked text frame (RFC 6455, section 5.2).
// Gorilla would split it at its buffer size, and Node's inspector and older
// Chromium drop split messages.
func frame(payload []byte) []byte {
	const finalText, masked = 0x81, 0x80
	out := append(make([]byte, 0, len(payload)+14), finalText)
	switch size := len(payload); {
	case size < 126:
		out = append(out, masked|byte(size))
	case size < 1<<16:
		out = binary.BigEndian.AppendUint16(append(out, masked|126), uint16(size))
	default:
		out = binary.BigEndian.AppendUint64(append(out, masked|127), uint64(size))
	}
	out = binary.BigEndian.AppendUint32(out, rand.Uint32())
	key := [4]byte(out[len(out)-4:])
	for i, b := range payload {
		out = append(out, b^key[i&3])
	}
	return out
}
