const PATIENCE_MS = 60_000;

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(status, details) {
    super(details.error ?? `The server answered with status ${status}.`);
    this.status = status;
  }
}

/** GETs JSON, or POSTs `body` as JSON. */
export async function request(url, body, patience = PATIENCE_MS) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: body ? { "Content-Type": "application/json" } : {},
    signal: AbortSignal.timeout(patience),
  });
  if (response.ok) return response.json();
  // A proxy's error page is not JSON.
  throw new Refusal(response.status, await response.json().catch(() => ({})));
}
