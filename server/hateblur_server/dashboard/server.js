// Calls to the server. The token is remembered by the browser; the PIN only while this page is open.

let pin = "";

export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {number} retryAfter seconds
   */
  constructor(code, message, retryAfter = 0) {
    super(message);
    this.code = code;
    this.retryAfter = retryAfter;
  }
}

/** @param {string} value */
export function usePin(value) {
  pin = value;
}

/** @param {string} token */
export function useToken(token) {
  localStorage.setItem("token", token);
}

/**
 * @param {string} method
 * @param {string} path under /v1/
 * @param {unknown} [body] data, or a file that holds JSON
 */
export async function send(method, path, body) {
  const response = await fetch(`${location.origin}/v1/${path}`, {
    method,
    headers: {
      "Content-Type": "application/json",
      "X-Hateblur-Dashboard": localStorage.getItem("token") ?? "",
      "X-Hateblur-Pin": pin,
    },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Refusal("away", "");
  });
  if (response.ok) return response;
  const { error } = await response.json();
  throw new Refusal(error.code, error.message, Number(response.headers.get("Retry-After")));
}

/**
 * @param {string} method
 * @param {string} path under /v1/dashboard/
 * @param {unknown} [body]
 */
export async function ask(method, path, body) {
  const response = await send(method, `dashboard/${path}`, body);
  return response.status === 204 ? null : response.json();
}
