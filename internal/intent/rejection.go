package intent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/render"
)

// rejection is a model server's failure to answer, whichever way it was put.
type rejection struct {
	status  int // 0 if the server was not reached
	message string
	// spent says that the account has no credit, which OpenAI reports as a rate limit.
	spent bool
	// pause is how long the server asks to be left alone, or 0.
	pause time.Duration
}

func (r *rejection) Error() string { return r.message }

// serverError has the fields of every provider's error object.
type serverError struct {
	Message string
	Type    string
	Code    any // a word at OpenAI, and an HTTP status elsewhere
	// Details is where Gemini says how long to wait.
	Details []struct{ RetryDelay string }
	// Metadata has the words of the provider behind OpenRouter.
	Metadata struct{ Raw string }
}

// rejectionIn returns nil for a response that has an answer. OpenRouter reports
// late errors with status 200, and Gemini wraps its errors in an array.
func rejectionIn(response *http.Response, body []byte) *rejection {
	var reply struct {
		Error   *serverError
		Choices []struct {
			Error        *serverError
			FinishReason string `json:"finish_reason"`
		}
	}
	body = bytes.TrimSpace(body)
	// A part in another form is passed over; the body itself will then do as the message.
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("[")))).Decode(&reply)
	r := &rejection{status: response.StatusCode, message: string(body), pause: retryAfter(response.Header.Get("Retry-After"))}
	said := reply.Error
	switch {
	case said != nil || r.status != http.StatusOK:
	case len(reply.Choices) == 0:
		r.message = "a reply without choices: " + r.message
	case among(reply.Choices[0].FinishReason, "error aborted insufficient_system_resource"):
		said, r.message = reply.Choices[0].Error, "the answer broke off: "+reply.Choices[0].FinishReason
	default:
		return nil
	}
	if said == nil {
		return r
	}
	r.message = cmp.Or(strings.TrimSpace(said.Message+" "+said.Metadata.Raw), r.message)
	r.spent = said.Type == "insufficient_quota" || said.Code == "insufficient_quota"
	if code, isStatus := said.Code.(float64); isStatus && r.status == http.StatusOK && code >= 400 && code < 600 {
		r.status = int(code)
	}
	for _, detail := range said.Details {
		delay, _ := time.ParseDuration(detail.RetryDelay)
		r.pause = max(r.pause, delay)
	}
	return r
}

// retryAfter reads that header, which is in seconds or a date.
func retryAfter(header string) time.Duration {
	const day = 24 * 60 * 60
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, day) * float64(time.Second))
	} else if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// passes reports whether the same request may work a little later.
func (r *rejection) passes() bool {
	switch r.status {
	case http.StatusOK, http.StatusRequestTimeout, http.StatusTooManyRequests:
		return !r.spent
	case http.StatusPaymentRequired:
		return r.pause > 0 // OpenRouter's limit on requests in flight
	}
	return r.status >= http.StatusInternalServerError
}

// isAboutFormat reports whether the request may work without its response_format.
func (r *rejection) isAboutFormat() bool {
	message := strings.ToLower(r.message)
	return (r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity) &&
		(strings.Contains(message, "schema") || indexBetween(message, "format", isWordRune) >= 0)
}

// explain words a rejection for the user, without the key.
func (r *rejection) explain(s settings) error {
	said := r.message
	if s.key != "" {
		said = strings.ReplaceAll(said, s.key, "(the key)")
	}
	said = render.Quote(render.Shorten(render.Flatten(said), 300))
	if r.status == 0 {
		return fault.New(fault.Model, "no answer from the model at %s: %s", s.origin(), said).WithHint("check that the server is running, and its URL")
	}
	failure := fault.New(fault.Model, "%s answered %d: %s", s.origin(), r.status, said)
	switch lower := strings.ToLower(r.message); {
	case r.passes() && r.pause > 0:
		return failure.WithHint("it asks for a pause of %s; try again then", r.pause.Round(time.Second))
	case r.spent || r.status == http.StatusPaymentRequired:
		return failure.WithHint("the account is out of credit")
	case r.passes() && r.status != http.StatusOK:
		return failure.WithHint("try again later")
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || strings.Contains(lower, "api key"): // Gemini says that with a 400
		return failure.WithHint("check the key; a --base-url gets only AGENT_ATTACH_API_KEY")
	case strings.Contains(lower, "context size") || strings.Contains(lower, "context length"):
		return failure.WithHint("give the model a context of at least 4,096 tokens, and more for --vision or a long --schema")
	}
	return failure.WithHint("check --model and the base URL, which mostly ends in /v1")
}
