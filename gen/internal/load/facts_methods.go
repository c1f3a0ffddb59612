package load

// MethodFacts is what the schemas leave open about methods and errors.
//
// A map "by sender" has the keys "client" and "server", or "both" alone. In a
// map "by revision" an entry holds from its revision until the next entry.
type MethodFacts struct {
	// Messages says how the schemas spell what the table needs.
	Messages MessageFacts `json:"messages"`
	// Methods holds facts by method name.
	Methods map[string]Method `json:"methods"`
	// Extension is the identifier that must be declared before these methods and
	// results are used. The core protocol has none.
	Extension string `json:"extension"`
	// DeclaredBy is the side that must declare it. The default is the client.
	DeclaredBy string `json:"-"`
	// Settings names the definition of the object that is declared with it.
	Settings string `json:"-"`
	// Extends adds results to methods that another table defines.
	Extends map[string]Extended `json:"extends"`
	// Errors holds the error codes.
	Errors ErrorFacts `json:"errors"`
	// Deprecations holds the deprecated features by name.
	Deprecations map[string]Deprecation `json:"deprecations"`
}

// MessageFacts names the definitions and members that carry meaning.
type MessageFacts struct {
	// Unions gives, by definition, the sender and kind of the methods it lists.
	Unions map[string]MessageUnion `json:"unions"`
	// RequestSuffix ends the name of a request's definition, and
	// ResponseSuffix takes its place in the name of the response's.
	RequestSuffix  string `json:"requestSuffix"`
	ResponseSuffix string `json:"responseSuffix"`
	// PagedBy and CacheableBy name the result members that mark a method so.
	PagedBy     string `json:"pagedBy"`
	CacheableBy string `json:"cacheableBy"`
	// ResultTag names the member that tells a method's results apart, and
	// OrdinaryTag is its value in the ordinary one.
	ResultTag   string `json:"resultTag"`
	OrdinaryTag string `json:"ordinaryTag"`
	// Bases names the definitions that an extension builds on: "request" and
	// "notification" for params, "result", and "cacheable" for a result with cache hints.
	Bases map[string]string `json:"bases"`
	// Capabilities gives, by sender, the definition of its capabilities.
	Capabilities map[string]string `json:"capabilities"`
	// Informative lists the capabilities that no message needs, spelt as for a Method.
	Informative []string `json:"informative"`
	// Filter names the definition of a subscription's filter.
	Filter string `json:"filter"`
}

// A MessageUnion says who sends the methods of a union, and as what.
type MessageUnion struct {
	Sender string `json:"sender"`
	Kind   string `json:"kind"`
}

// A Method holds the facts about one method.
type Method struct {
	// Name is the Go name of its descriptor.
	Name string `json:"name"`
	// Since gives, by sender, the first revision.
	Since map[string]string `json:"since"`
	// Kind is for a method that no union lists: the senders of Since then
	// send it wherever it is defined.
	Kind string `json:"kind"`
	// Params names the params of an extension's method, which then needs no
	// definition of its whole message. Doc describes such a method.
	Params string `json:"params"`
	Doc    string `json:"doc"`
	// Result names the ordinary result, for revisions that define no response.
	Result string `json:"result"`
	// MoreResults lists the other results that no response's definition gives.
	MoreResults []MoreResult `json:"moreResults"`
	// Capability gives, by revision, what gates the method: "client", "server"
	// or "receiver", then the path of members, all joined by dots.
	Capability map[string]string `json:"capability"`
	// Needs lists the capabilities that only some params need. The first that applies counts.
	Needs []Need `json:"needs"`
	// Setting is the boolean setting of an extension that gates the method:
	// "client", "server" or "receiver", a dot and the member.
	Setting string `json:"setting"`
	// Filter is the member of a subscription's filter that asks for the notification.
	Filter string `json:"filter"`
	// NameFrom gives, by revision, the member of the params that names the target.
	NameFrom map[string]string `json:"nameFrom"`
	// Deprecated is the key in Deprecations of the method's feature.
	Deprecated string `json:"deprecated"`
	// Removed gives, by sender, when and why the method left.
	Removed map[string]Removal `json:"removed"`
}

// A Need is a capability that a member of the params needs.
type Need struct {
	Member string `json:"member"`
	// Is limits the need to one value of the member.
	Is         string `json:"is"`
	Capability string `json:"capability"`
	// IfDeclared limits the need to a peer that has declared this other capability.
	IfDeclared string `json:"ifDeclared"`
}

// A MoreResult is a result beside the ordinary one. It applies in every
// revision that has both the method and the result's definition.
type MoreResult struct {
	Result string `json:"result"`
	// AskedBy names the member of the params that must ask for the result.
	AskedBy string `json:"askedBy"`
	// ShownBy names the member whose presence marks a result that has no tag.
	ShownBy string `json:"shownBy"`
	// Capability is what gates the result, spelt as for a Method.
	Capability string `json:"capability"`
}

// Extended lists the results that are added to another table's method.
type Extended struct {
	Sender      string       `json:"sender"`
	MoreResults []MoreResult `json:"moreResults"`
}

// A Removal says when a method left, why, and what to do instead.
type Removal struct {
	In          string `json:"in"`
	Reason      string `json:"reason"`
	Replacement string `json:"replacement"`
}

// ErrorFacts holds the error codes and the ranges closed to other codes.
type ErrorFacts struct {
	Codes    map[string]ErrorCode `json:"codes"` // by Go name
	Reserved []ReservedCodes      `json:"reserved"`
}

// An ErrorCode is one error, whose code may change between revisions.
type ErrorCode struct {
	// Meaning completes the sentence "The code says that ...".
	Meaning string `json:"meaning"`
	// Code gives the code by revision. Null ends the error's life.
	Code map[string]*int64 `json:"code"`
}

// ReservedCodes is a range in which, from a revision on, only that
// revision's own codes may be sent.
type ReservedCodes struct {
	Since string `json:"since"`
	Min   int64  `json:"min"`
	Max   int64  `json:"max"`
}
