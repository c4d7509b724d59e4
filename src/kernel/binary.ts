// The kernel is embedded as text that keeps its bytes apart, since gzip finds few repeats in base64.
// A byte is the character 35 + byte % 88, after "|" if it is 88 or more, or "}" if it is 176 or more.
import text from "../../build/kernel.txt";

export function readBinary(): Uint8Array {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 123) bytes[length] = 88 * (code - 123);
    else bytes[length++]! += code - 35;
  }
  return bytes.subarray(0, length);
}
