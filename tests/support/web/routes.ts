import type { OutgoingHttpHeaders, RequestListener } from 'node:http';

export const reply =
  (status: number, headers: OutgoingHttpHeaders = {}, body: string | Uint8Array = ''): RequestListener =>
  (_request, response) =>
    response.writeHead(status, { 'content-length': Buffer.byteLength(body), ...headers }).end(body);

export const redirect = (location: string): RequestListener => reply(301, { location });

export const page = reply(200, { 'content-type': 'text/html' }, '<!doctype html><html><title>Welcome</title></html>');

/** Never answers. */
export const hang: RequestListener = () => {};

/** Closes the connection with no answer. */
export const drop: RequestListener = (request) => request.socket.destroy();

/** Writes these bytes in place of an HTTP answer. */
export const raw =
  (bytes: string | Uint8Array): RequestListener =>
  (request) =>
    request.socket.end(bytes);

/** Sends a byte every 20 ms, for ever. */
export const drip =
  (status = 200): RequestListener =>
  (_request, response) => {
    const timer = setInterval(() => response.write('#'), 20);
    response.writeHead(status).on('close', () => clearInterval(timer));
  };

/** Repeats a chunk as fast as the client takes it, for ever. */
export const endless =
  (chunk: string | Uint8Array, headers: OutgoingHttpHeaders = {}): RequestListener =>
  (_request, response) => {
    const pour = (): void => {
      while (!response.destroyed && response.write(chunk));
    };
    response.writeHead(200, headers).on('drain', pour);
    pour();
  };

/** Answers with each handler in turn, and with the last from then on. */
export function inTurn(...handlers: RequestListener[]): RequestListener {
  return (request, response) => (handlers.length > 1 ? handlers.shift()! : handlers[0]!)(request, response);
}

/** A body with an ETag, or a 304 when the request carries that tag. */
export const tagged =
  (etag: string, body: string): RequestListener =>
  (request, response) =>
    (request.headers['if-none-match'] === etag ? reply(304, { etag }) : reply(200, { etag }, body))(request, response);
