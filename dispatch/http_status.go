package dispatch

// The HTTP statuses that a router gives and a client acts on. This package does not link net/http.
const (
	statusOK               = 200
	statusAccepted         = 202
	statusBadRequest       = 400
	statusNotFound         = 404
	statusMethodNotAllowed = 405
	statusGone             = 410
	statusUnprocessable    = 422
	statusServerError      = 500
	statusNotImplemented   = 501
)
