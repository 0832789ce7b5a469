import railsZones from "rails-timezone";
import { UserError } from "../errors.ts";
import { nearest } from "../text/suggest.ts";
import { quote } from "../text/words.ts";

const OFFSET = /^([+-])(0\d|1[01]):?(00|15|30|45)$/;
/** The Rails that GitLab ships does not know Asuncion. */
const RAILS_NAMES = new Set<string>(railsZones.list().filter((name) => name !== "Asuncion"));
const resolved = new Map<string, string | undefined>();

/** Temporal corrects the case of a name, where GitLab rejects it. */
function spelling(name: string): string | undefined {
  if (!/^[a-z]/i.test(name)) return undefined;
  try {
    return new Temporal.ZonedDateTime(0n, name).timeZoneId;
  } catch {
    return undefined;
  }
}

function lookUp(name: string): string | undefined {
  return resolved.getOrInsertComputed(name, () => {
    if (RAILS_NAMES.has(name)) return railsZones.from(name);
    const offset = OFFSET.exec(name);
    if (offset) return `${offset[1]}${offset[2]}:${offset[3]}`;
    return spelling(name) === name ? name : undefined;
  });
}

/** GitLab shortens a well-formed but unknown name from the right until it knows it. */
function shortened(name: string): string | undefined {
  if (!/^[A-Z][\w+-]+(\/[\w+-]+){0,2}$/.test(name) || name.length > 64 || name.startsWith("UTC")) return undefined;
  for (let length = name.length - 1; length > 1; length--) {
    if (spelling(name.slice(0, length)) === name.slice(0, length)) return name.slice(0, length);
  }
  return undefined;
}

function explain(name: string): string {
  const example = 'Write an IANA name such as "Europe/Berlin", or an offset such as "+02:00".';
  const recased = spelling(name);
  if (recased) return `GitLab's time zones are case-sensitive, so it rejects ${quote(name)}. Write "${recased}".`;
  const accident = shortened(name);
  if (accident) return `${quote(name)} is not a time zone, and GitLab would silently run on "${accident}". ${example}`;
  if (/^[A-Z]{3,5}[+-]\d\d?$/.test(name)) {
    return `${quote(name)} is not a time zone name: GitLab would reject it or guess a zone from the offset. ${example}`;
  }
  const match = nearest(name, [...Intl.supportedValuesOf("timeZone"), ...RAILS_NAMES]);
  return `GitLab has no time zone ${quote(name)}. ${match && name.length > 4 ? `Did you mean "${match}"?` : example}`;
}

/** The identifier that Temporal needs for a zone name that GitLab accepts. */
export function resolveZone(name: string): string {
  const zone = lookUp(name);
  if (zone === undefined) throw new UserError(explain(name));
  return zone;
}

/** Whether two names mean one zone: `London` and `Europe/London`, `UTC` and `Etc/UTC`. */
export function sameZone(a: string, b: string): boolean {
  if (a === b) return true;
  const [first, second] = [lookUp(a), lookUp(b)];
  if (first === undefined || second === undefined) return false;
  return new Temporal.ZonedDateTime(0n, first).equals(new Temporal.ZonedDateTime(0n, second));
}
