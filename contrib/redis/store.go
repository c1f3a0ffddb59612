package mcpredis

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/mcpwire/mcpwire/ext/tasks"
)

// A Store is a [tasks.Store]. Each task is a hash that Redis expires. Bound their
// bytes with the server's maxmemory, under the policy noeviction.
type Store struct {
	client redis.UniversalClient
	prefix string
	limits tasks.StoreLimits

	_ [0]func() // not comparable, so that it can gain any field
}

var _ tasks.Store = (*Store)(nil)

// NewStore returns the store of the service with the given name, which its replicas
// share. Its keys begin with that name in braces, so in a cluster one node has them all.
func NewStore(client redis.UniversalClient, service string, limits tasks.StoreLimits) *Store {
	return &Store{client: client, prefix: "{" + service + "}:mcpwire:v1:", limits: limits.OrDefaults()}
}

func (s *Store) taskKey(id string) string { return s.prefix + "task:" + id }

// create counts tasks in sorted sets, of all and of the owner's, that are ordered
// by when each expires. It writes the task first, for Redis holds only a script's
// first write to maxmemory.
var create = redis.NewScript(`
local task, id, data, ttl = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
if redis.call('EXISTS', task) == 1 then return 'done' end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local expires = string.format('%.0f', now + ttl)
now = string.format('%.0f', now)
for i = 2, #KEYS do
	if redis.call('ZCOUNT', KEYS[i], '(' .. now, '+inf') >= tonumber(ARGV[i + 2]) then
		return i == 2 and 'full' or 'owner full'
	end
end
redis.call('HSET', task, 'version', 1, 'data', data)
redis.call('PEXPIREAT', task, expires)
for i = 2, #KEYS do
	redis.call('ZREMRANGEBYSCORE', KEYS[i], '-inf', now)
	redis.call('ZADD', KEYS[i], expires, id)
	if redis.call('PTTL', KEYS[i]) < tonumber(ttl) then redis.call('PEXPIREAT', KEYS[i], expires) end
end
return 'done'
`)

var update = redis.NewScript(`
local task, version, data = KEYS[1], ARGV[1], ARGV[2]
local stored = redis.call('HGET', task, 'version')
if not stored then return 'not found' end
if stored ~= version then return 'conflict' end
redis.call('HSET', task, 'data', data)
redis.call('HINCRBY', task, 'version', 1)
return 'done'
`)

// Create implements [tasks.Store].
func (s *Store) Create(ctx context.Context, id, owner string, data []byte, ttl time.Duration) error {
	keys := []string{s.taskKey(id), s.prefix + "tasks"}
	if owner != "" {
		keys = append(keys, fmt.Sprintf("%sowner:%x", s.prefix, sha256.Sum256([]byte(owner))))
	}
	return s.outcome(create.Run(ctx, s.client, keys, id, data, max(ttl.Milliseconds(), 1), s.limits.Tasks, s.limits.TasksPerOwner))
}

// Update implements [tasks.Store].
func (s *Store) Update(ctx context.Context, id string, version int64, data []byte) error {
	return s.outcome(update.Run(ctx, s.client, []string{s.taskKey(id)}, version, data))
}

func (s *Store) outcome(script *redis.Cmd) error {
	switch reply, err := script.Text(); {
	case redis.IsOOMError(err):
		return fmt.Errorf("%w: Redis is out of memory", tasks.ErrFull)
	case err != nil:
		return fmt.Errorf("mcpredis: storing a task: %w", err)
	case reply == "full":
		return fmt.Errorf("%w: it holds %d tasks", tasks.ErrFull, s.limits.Tasks)
	case reply == "owner full":
		return fmt.Errorf("%w: it holds %d tasks of this owner", tasks.ErrFull, s.limits.TasksPerOwner)
	case reply == "not found":
		return tasks.ErrNotFound
	case reply == "conflict":
		return tasks.ErrConflict
	}
	return nil
}

// Load implements [tasks.Store].
func (s *Store) Load(ctx context.Context, id string) (data []byte, version int64, err error) {
	fields, err := s.client.HGetAll(ctx, s.taskKey(id)).Result()
	if err == nil && len(fields) == 0 {
		return nil, 0, tasks.ErrNotFound
	}
	if err == nil {
		version, err = strconv.ParseInt(fields["version"], 10, 64)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("mcpredis: loading a task: %w", err)
	}
	return []byte(fields["data"]), version, nil
}
