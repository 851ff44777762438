const HOST = /^(?:(?!-)[a-z0-9-]{1,63}(?<!-)\.)+(?:[a-z]{2,63}|xn--[a-z0-9-]{1,59})$/;
const MAX_LENGTH = 253;

const isHost = (text: string): boolean => text.length <= MAX_LENGTH && HOST.test(text);

/**
 * The host that a typed name or pasted URL stands for: lower case, punycode, no trailing dot. `www.` is kept.
 * Gives nothing for an IP address, an email address, a single label or a name with an underscore.
 */
export function normaliseDomain(text: string): string | undefined {
  if (isHost(text) && !text.includes('xn--')) return text;
  const typed = text.trim();
  if (/^[^/?#]*[\s@]/.test(typed)) return undefined;
  try {
    const host = new URL(/^https?:\/\//i.test(typed) ? typed : `http://${typed}`).hostname.replace(/\.$/, '');
    return isHost(host) ? host : undefined;
  } catch {
    return undefined;
  }
}
