// The relay between Claude Code and the pane that it runs in. It decides
// nothing: wire.go has the other side, and parkmux the logic.
import type { EngineInterface, PromptBox, Register, SessionLoadInput } from 'claude-code'

type Engine = EngineInterface

type Snapshot = {
  id: string
  box?: PromptBox
  model: string
  modelSetting?: string
  fast?: boolean
  thinking?: boolean
  status?: string
  transcript?: string
  pluginRoot: string
}

type Event =
  | ({ kind: 'snapshot' } & Snapshot)
  | { kind: 'box'; box: PromptBox; changed?: true }
  | { kind: 'state'; status: string }
  | { kind: 'prompt'; text: string; origin: string; command?: string; dropped: boolean }
  | { kind: 'command'; command: string; text?: string; ours?: true }
  | { kind: 'rewound'; text: string }
  | { kind: 'end'; text: string }
  | { kind: 'done'; order: number; error?: string }

type Order = { id: number } & (
  | { kind: 'read' }
  | { kind: 'fill'; box: PromptBox }
  | { kind: 'rewind'; text: string }
  | { kind: 'run'; name: string; text: string }
)

type Command = { name: string; description: string; argumentHint: string; unreachable: string }

type Reply = { stranger?: true; orders?: Order[]; skip?: string }

const maxQueued = 256
const promptLimit = 4000
const timeouts = { events: 10_000, orders: 600_000, load: 1000, end: 200, firstRetry: 10, lastRetry: 2000 }

// Events are numbered within a run, so that parkmux takes each once however often it is sent.
const run = crypto.randomUUID()
let numbered = 0
let queue: (Event & { n: number })[] = []
let sending: Promise<void> | undefined
// Unset while nobody listens: outside a pane, or in a Claude Code that is not the pane's own.
let socketPath: string | undefined
let isConnected = true
// A snapshot leaves out what has changed while it was being read.
const changes = { box: 0, status: 0 }
// What to say for each of our commands if parkmux cannot be reached.
const commands = new Map<string, string>()

async function call($: Engine, path: 'events' | 'orders' | 'load', body: object): Promise<Reply> {
  if (socketPath === undefined) return {}
  const init = { socketPath, method: 'POST', body: JSON.stringify(body), timeoutMs: timeouts[path] }
  const reply = JSON.parse((await $.http.fetch(`http://parkmux/${path}`, init)).text) as Reply
  if (reply.stranger) socketPath = undefined
  return reply
}

// tell returns at once. One request is in flight at a time, which keeps events in order.
function tell($: Engine, event: Event): void {
  if (socketPath === undefined) return
  if (event.kind === 'box') changes.box++
  if (event.kind === 'state') changes.status++
  queue = [...queue.slice(1 - maxQueued), { ...event, n: ++numbered }]
  sending ??= send($)
}

async function send($: Engine): Promise<void> {
  for (let pause = timeouts.firstRetry; queue.length > 0; ) {
    const last = numbered
    try {
      await call($, 'events', { run, events: queue })
      queue = queue.filter(event => event.n > last)
      if (!isConnected) void snapshot($)
      isConnected = true
    } catch {
      isConnected = false
      await $.clock.sleep((pause = Math.min(pause * 2, timeouts.lastRetry)))
    }
  }
  sending = undefined
}

// A call that an older release lacks, or that a policy refuses, gives nothing.
async function optional<T>(read: () => Promise<T>): Promise<T | undefined> {
  try {
    return await read()
  } catch {
    return undefined
  }
}

async function snapshot($: Engine): Promise<void> {
  await optional(async () => {
    const [id, model, rows] = await Promise.all([$.session.id(), $.session.model(), optional(() => $.config.list())])
    const setting = (key: string) => rows?.find(row => row.key === key)?.value
    const [modelSetting, fast, thinking] = [setting('model'), setting('fast'), setting('thinking')]
    // These two come last, so that no event that they include can be overtaken.
    const before = { ...changes }
    const [info, box] = await Promise.all([optional(() => $.session.info()), $.prompt.read()])
    tell($, {
      kind: 'snapshot', id, model, pluginRoot: $.plugin.root, box: changes.box === before.box ? box : undefined,
      modelSetting: typeof modelSetting === 'string' ? modelSetting : undefined,
      fast: typeof fast === 'boolean' ? fast : undefined,
      thinking: typeof thinking === 'boolean' ? thinking : undefined,
      status: changes.status === before.status ? info?.state?.status : undefined, transcript: info?.transcriptPath,
    })
  })
}

// obey returns why an order was refused, if it was.
async function obey($: Engine, order: Order): Promise<string | undefined> {
  switch (order.kind) {
    case 'read':
      await snapshot($)
      return
    case 'fill': {
      const { isFilled, refusal, text, cursor } = await $.prompt.fill(order.box)
      if (!isFilled) return refusal ?? 'refused'
      tell($, { kind: 'box', box: { text, cursor } })
      return
    }
    case 'rewind': {
      const id = await $.session.id()
      const rows = await $.session.messages({ id })
      if ('deny' in rows) return rows.deny
      const kept = rows.findIndex(row => row.handle === order.text) + 1
      if (kept === 0) return 'no such message'
      return kept < rows.length ? (await $.session.load({ id, messages: rows.slice(0, kept) })).skip : undefined
    }
    case 'run':
      await $.command.run({ command: order.name, args: order.text })
      return
  }
}

// listen holds a request open for parkmux's orders. It outlives /clear and a hand-over.
async function listen($: Engine): Promise<void> {
  for (let pause = timeouts.firstRetry; socketPath !== undefined; ) {
    try {
      for (const order of (await call($, 'orders', {})).orders ?? []) {
        tell($, { kind: 'done', order: order.id, error: await obey($, order).catch(String) })
      }
      pause = timeouts.firstRetry
    } catch {
      await $.clock.sleep((pause = Math.min(pause * 2, timeouts.lastRetry)))
      await snapshot($)
    }
  }
}

// Claude Code refuses a name that one of the user's own commands has.
async function addCommands($: Engine): Promise<void> {
  const wanted = JSON.parse((await $.env.get('PARKMUX_COMMANDS')) ?? '[]') as Command[]
  await Promise.allSettled(wanted.map(async ({ unreachable, ...command }) => {
    await $.command.register({ ...command, immediate: true })
    commands.set(command.name, unreachable)
  }))
}

async function isOurs($: Engine, name: string): Promise<boolean> {
  if (!commands.has(name)) return false
  return (await $.command.list()).some(command => command.name === name && command.plugin === $.plugin.name)
}

async function mayLoad($: Engine, e: SessionLoadInput): Promise<Reply | undefined> {
  return e.messages === undefined ? optional(() => call($, 'load', { id: e.id })) : undefined
}

export const register: Register = on => {
  on('session.start', async ($, e, next) => {
    socketPath = e.isInteractive ? await optional(() => $.env.get('PARKMUX_SOCKET')) : undefined
    if (socketPath !== undefined) await optional(() => addCommands($))
    void Promise.allSettled([snapshot($), listen($)])
    return next(e)
  })

  on('prompt.edit', async ($, e, next) => {
    const box = await next(e)
    tell($, { kind: 'box', box: { text: box.text, cursor: box.cursor } })
    return box
  })

  on('prompt.submit', async ($, e, next) => {
    const result = await next(e)
    const dropped = result.drop !== undefined
    const text = dropped ? '' : e.text.slice(0, promptLimit)
    tell($, { kind: 'prompt', text, origin: e.origin.kind, command: e.command?.name, dropped })
    return result
  })

  on('command.run', async ($, e, next) => {
    if (await isOurs($, e.command)) {
      if (isConnected && socketPath !== undefined) tell($, { kind: 'command', command: e.command, text: e.args, ours: true })
      else $.ui.toast(commands.get(e.command) ?? '')
      return {}
    }
    const result = await next(e)
    tell($, { kind: 'command', command: e.command })
    void snapshot($)
    return result
  })

  on('config.set', async ($, e, next) => {
    const result = await next(e)
    void snapshot($)
    return result
  })

  on('session.end', async ($, e, next) => {
    tell($, { kind: 'end', text: e.reason })
    if (e.reason !== 'clear' && e.reason !== 'resume') await Promise.race([sending, $.clock.sleep(timeouts.end)])
    return next(e)
  })

  // A module that names an event which its release lacks does not load at all,
  // so the newer ones are hooked by pattern.
  on('prompt.*', { cursor: /./ }, ($, e, next) => {
    if (next.is('prompt.change', e)) tell($, { kind: 'box', box: { text: e.text, cursor: e.cursor }, changed: true })
    return next(e)
  })

  on('session.*', async ($, e, next) => {
    if (next.is('session.state', e)) tell($, { kind: 'state', status: e.status })
    if (!next.is('session.load', e)) return next(e)
    const skip = (await mayLoad($, e))?.skip
    if (skip !== undefined) return { skip }
    const result = await next(e)
    if (e.messages !== undefined && !('skip' in result)) tell($, { kind: 'rewound', text: e.messages.at(-1)?.handle ?? '' })
    void snapshot($)
    return result
  })
}
