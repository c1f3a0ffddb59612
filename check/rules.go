package check

// A Rule is the stable name of one kind of finding.
type Rule string

// The rules, which [Rules] describes.
const (
	RuleSyntax         Rule = "syntax"
	RuleInvalid        Rule = "invalid"
	RuleMethod         Rule = "method"
	RuleRevision       Rule = "revision"
	RuleAnswer         Rule = "answer"
	RuleUnpaired       Rule = "unpaired"
	RuleDuplicateID    Rule = "duplicate-id"
	RuleErrorCode      Rule = "error-code"
	RuleCapability     Rule = "capability"
	RuleSubscription   Rule = "subscription"
	RuleProgress       Rule = "progress"
	RuleCancellation   Rule = "cancellation"
	RuleLogLevel       Rule = "log-level"
	RuleRootURI        Rule = "root-uri"
	RuleToolSchema     Rule = "tool-schema"
	RuleToolHeader     Rule = "tool-header"
	RuleToolName       Rule = "tool-name"
	RuleOutputSchema   Rule = "output-schema"
	RuleSkill          Rule = "skill"
	RuleOtherRevision  Rule = "other-revision"
	RuleDeprecated     Rule = "deprecated"
	RuleCase           Rule = "case"
	RuleBase64         Rule = "base64"
	RuleTruncated      Rule = "truncated"
	RuleUnanswered     Rule = "unanswered"
	RuleHandshake      Rule = "handshake"
	RuleInputSchema    Rule = "input-schema"
	RuleStructuredText Rule = "structured-text"
	RuleRetry          Rule = "retry"
	RuleCacheScope     Rule = "cache-scope"
	RuleHTTP           Rule = "http"
)

// An Explanation says when a rule gives an error, and when a warning. Either is
// empty if it never does.
type Explanation struct {
	Rule           Rule
	Error, Warning string
}

// Rules explains every rule.
func Rules() []Explanation {
	return []Explanation{
		{RuleSyntax, "Text that is not JSON, is past a limit, or stands between the frames of a file that is no log; a file without frames", "A host's own complaint of text that is not JSON"},
		{RuleTruncated, "", "A frame that the logger cut short; records that the recorder left out"},
		{RuleInvalid, "A frame or value that its revision's schema refuses; a batch outside 2025-03-26", ""},
		{RuleMethod, "A method of the protocol that this revision lacks, or that this side may not send", "A vendor's method"},
		{RuleRevision, "A handshake that settles on a revision without handshakes", "An unknown revision, which is checked as the nearest known one"},
		{RuleHandshake, "", "A request before `initialize`, its answer or `notifications/initialized`, or after its refusal; a legacy server that refuses a version instead of offering one"},
		{RuleUnanswered, "", "A request that is neither answered nor cancelled when its session ends"},
		{RuleAnswer, "A response to a notification, or to no open request", "A result for a method that the revision lacks"},
		{RuleUnpaired, "", "A response in a transcript that has only its own side. Its method is guessed from its members"},
		{RuleDuplicateID, "A request with the id of one that the same side still has open, or before 2026-07-28 has used in the session", ""},
		{RuleErrorCode, "A code that the revision reserves or has retired", "An undefined code in the range that JSON-RPC keeps for itself"},
		{RuleCapability, "Use of a capability or extension that was not declared", "The same where the protocol only advises: before 2025-06-18, and for most of a server's capabilities from 2026-07-28"},
		{RuleSubscription, "A notification without its subscription's id, before the acknowledgement, or not asked for; a closing result with another id", ""},
		{RuleProgress, "Progress for a token that no open request gave, or that does not rise; one token in two open requests", ""},
		{RuleCancellation, "A cancellation that names no request, or `initialize`", ""},
		{RuleRetry, "A retry with another `requestState` or the same id", ""},
		{RuleCacheScope, "Pages of one list with different values of `cacheScope`", ""},
		{RuleHTTP, "A status or header that Streamable HTTP forbids", "One that it only advises against"},
		{RuleLogLevel, "From 2026-07-28, a log message while no open request asks for any", ""},
		{RuleRootURI, "A root that is not a `file://` URI", ""},
		{RuleToolSchema, "", "An `inputSchema` or `outputSchema` that does not compile, or uses a dialect or remote reference that a client need not support"},
		{RuleToolHeader, "A bad `x-mcp-header` annotation", ""},
		{RuleToolName, "", "A tool name that is repeated, too long, or has unadvised characters"},
		{RuleInputSchema, "", "Arguments that break the listed tool's `inputSchema`"},
		{RuleStructuredText, "", "Structured content with no text block beside it"},
		{RuleOutputSchema, "Structured content that is missing, or breaks the listed tool's `outputSchema`", "Structured content that costs too much to check"},
		{RuleSkill, "A skill's entry with a bad name, URI, digest or list of files, or another than was asked for", "A skill larger than a host need accept; a file that does not match its entry"},
		{RuleOtherRevision, "", "Members that only another revision defines"},
		{RuleDeprecated, "", "Use of a deprecated feature"},
		{RuleCase, "", "A member or method that differs from a known one only by case, as `inputschema` and `input_schema` do"},
		{RuleBase64, "", "Binary data that is not standard base64"},
	}
}
