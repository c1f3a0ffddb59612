package transcript

// A Kind says what a Piece is.
type Kind int

const (
	// Value is text that should be one frame, or one bare value.
	Value Kind = iota
	// Junk is other text, in a file that is neither a log nor an event stream.
	Junk
	// TooLong is a value or line past the size limit. It has no text.
	TooLong
	// WasBatch says that the array that opened the file, whose items have been
	// returned, is one frame among others after all. It has no text.
	WasBatch
	// Unclosed says that the array that opened the file never ends. It has no text.
	Unclosed
	// Record is an object whose member "format" is [RecordFormat].
	Record
	// Head is the head of an HTTP request or response. It has no text.
	Head
	// Complaint is a line in which a host says that it read something other than JSON.
	Complaint
)

// RecordFormat marks the lines of our own recordings.
const RecordFormat = "mcpwire"

// A Piece is a part of the input.
type Piece struct {
	Kind   Kind
	Text   []byte  // good until the next call of the Reader
	Line   int     // on which it starts
	Origin *Origin // nil unless it was found in a log
}

// An Origin is what a log says about a piece.
type Origin struct {
	// Words are those around the frame, but for times.
	Words []string
	// Connection is the value of a field that names a session or connection.
	Connection string

	// Exchange numbers the HTTP request that the piece belongs to, or is zero.
	Exchange int
	// InRequest says that it is that request's head or body.
	InRequest bool
	// InResponse says that it is known to be a part of the response.
	InResponse bool
	// A Head has a Method or a Status, and a Header unless the log has none.
	Method string
	Status int
	Header map[string][]string

	// Rebuilt says that the log has the frame's members as separate fields, or not as JSON.
	Rebuilt bool
	// BodyOmitted says that those show only an id and a method.
	BodyOmitted bool
	// Answers is the method that the log gives for a rebuilt response.
	Answers string
}
