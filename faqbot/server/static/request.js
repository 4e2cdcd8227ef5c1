const PATIENCE_MS = 60_000;

/** The server answered, and said no. `details` is the whole of its answer. */
export class Refusal extends Error {
  constructor(status, details) {
    super(details.error ?? `The server answered with status ${status}.`);
    this.status = status;
    this.details = details;
  }
}

/** GETs JSON, or POSTs `body` as JSON. */
export async function request(url, body, { headers = {}, patience = PATIENCE_MS } = {}) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: body ? { "Content-Type": "application/json", ...headers } : headers,
    signal: AbortSignal.timeout(patience),
  });
  if (response.ok) return response.status === 204 ? {} : response.json();
  // A proxy's error page is not JSON.
  throw new Refusal(response.status, await response.json().catch(() => ({})));
}
