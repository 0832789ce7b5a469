import { FileError } from "../errors.ts";
import { positionOf, type YamlNode, type YamlScalar } from "../yaml/node.ts";
import { FREE_KEY } from "./schema.ts";

/** Maps in which a key with nothing after it is the empty string. */
const VALUE_MAPS = new Set(["variables", "inputs", "params"]);

/** `1.10` and `007` stay as typed: a scalar keeps its YAML type only where that loses nothing. */
function plainScalar({ value, text }: YamlScalar, path: readonly string[]): unknown {
  const [parent = "", key] = path.slice(-2);
  if (value === null) return text === "" && (VALUE_MAPS.has(parent) || key === "value") ? "" : null;
  if (typeof value === "boolean" && (parent === "inputs" || (key === "keep" && parent !== "variables"))) return value;
  if (key === "keep" && !VALUE_MAPS.has(parent) && /^(yes|on)$/i.test(text)) return true;
  return String(value) === text ? value : text;
}

/** Inside an input's list, `opaque`, keys are the user's own and mean nothing to us. */
function plain(node: YamlNode, path: readonly string[], opaque = false): unknown {
  if (node.kind === "scalar") return plainScalar(node, path);
  if (node.kind === "list") return node.items.map((item) => plain(item, path, path[0] === "inputs"));
  const object: Record<string, unknown> = {};
  for (const [name, { key, value }] of node.entries) {
    if (name === "__proto__") {
      const message = '"__proto__" cannot be used as a key. Choose another name.';
      throw new FileError([{ severity: "error", code: "key", message, position: positionOf(key) }]);
    }
    if (path.length > 0 || !FREE_KEY.test(name))
      object[name] = plain(value, opaque ? path : [path.at(-1) ?? "", name], opaque);
  }
  return object;
}

/** The tree as the plain data that the schema checks. */
export const toPlain = (root: YamlNode): unknown => plain(root, []);
