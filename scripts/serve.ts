// Serves the built site on this machine only.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';

const port = Number(process.env['PORT'] ?? 4321);
const serve = sirv('dist', {
  dev: true,
  onNoMatch: (_, response) =>
    response.writeHead(404, { 'content-type': 'text/html' }).end(readFileSync('dist/404.html')),
});

createServer(serve)
  .on('error', (error) => {
    console.error(`Could not serve on port ${port} (${error.message}). Set PORT to a free one.`);
    process.exit(1);
  })
  .listen(port, 'localhost', () => console.log(`Serving http://localhost:${port}/ (Ctrl-C stops it)`));
