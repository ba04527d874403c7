// Carries out a plan of features.py, in Node or in a page.

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** The plan with the names that JavaScript uses. */
export function parse(line) {
  const plan = JSON.parse(line, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).map(([name, part]) => [camelCase(name), part]))
      : value,
  );
  return { ...plan, name: plan.method[0].toLowerCase() + plan.method.slice(1) };
}

/** What the caller of a plain stub has to do before each call. */
export function withIds(plan, request) {
  for (const write of plan.writes ? (request.moves ?? [request]) : []) {
    write.requestId = crypto.randomUUID();
  }
  return request;
}

/** `call` is given a request and, for a stream, a signal that ends it. */
export async function run(plan, call) {
  async function read(request) {
    const stop = new AbortController();
    let left = plan.messages;
    for await (const _ of call(request, stop.signal)) if (--left === 0) break;
    stop.abort();
    if (left > 0) throw new Error(`${left} messages are missing`);
  }
  const send = plan.messages ? read : call;
  const lanes = Array.from({ length: plan.lanes }, async (_, lane) => {
    for (let i = lane; i < plan.requests.length; i += plan.lanes) await send(plan.requests[i]);
  });
  await Promise.all(lanes);
}
