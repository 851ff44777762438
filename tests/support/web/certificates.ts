import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';

const NAMES_A_CERTIFICATE = 20;

/** `a.b.test` is covered by `*.b.test`; clients accept no wildcard for `b.test` itself. */
const nameFor = (host: string): string => (host.split('.').length > 2 ? host.replace(/^[^.]+/, '*') : host);

/** Makes an authority and its certificates in `dir`, with the `openssl` command. They last a day. */
export function makeCertificates(dir: string, hosts: string[]) {
  const openssl = (line: string): Buffer => execFileSync('openssl', line.split(' '), { cwd: dir, stdio: 'pipe' });
  for (const key of ['ca.key', 'site.key']) openssl(`ecparam -name prime256v1 -genkey -noout -out ${key}`);
  openssl('req -x509 -days 1 -key ca.key -subj /CN=authority -out ca.pem');
  const key = readFileSync(join(dir, 'site.key'));
  const issue = (names: string[], signer = ' -CA ca.pem -CAkey ca.key'): SecureContext => {
    const extensions = `-addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:${names.join(',DNS:')}`;
    return createSecureContext({
      key,
      cert: openssl(`req -x509 -days 1 -key site.key -subj /CN=site ${extensions}${signer}`),
    });
  };

  const names = [...new Set(hosts.map(nameFor))];
  const contexts = new Map<string, SecureContext>();
  for (let at = 0; at < names.length; at += NAMES_A_CERTIFICATE) {
    const batch = names.slice(at, at + NAMES_A_CERTIFICATE);
    const context = issue(batch);
    for (const name of batch) contexts.set(name, context);
  }
  return {
    authority: join(dir, 'ca.pem'),
    valid: (host: string) => contexts.get(nameFor(host)),
    selfSigned: (host: string) => issue([host], ''),
    wrongName: () => issue(['another-name.test']),
  };
}
