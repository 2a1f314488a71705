/**
 * Tells one body or prompt from another. No client has a reason to forge a match, so two quick 32-bit
 * hashes do where a cryptographic one would cost more than the rest of the call.
 */
export function fingerprint(text: string): string {
  let first = 0x811c9dc5;
  let second = 1;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    first = Math.imul(first ^ unit, 0x01000193);
    second = Math.imul(second + unit, 0x5bd1e995);
    second ^= second >>> 15;
  }
  return `${text.length} ${first} ${second}`;
}
