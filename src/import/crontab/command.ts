import { basename } from "node:path/posix";
import { holdsCredential, looksSecret } from "../../schedule/secret.ts";
import { slug } from "../names.ts";

/** How command-line tools take a password. A value that starts with $ is a variable's name. */
const PASSWORD_OPTIONS = [
  /(pass|pwd)=["']?[^\s"'$]/i,
  /\b(mysql|mariadb|sshpass)[^|;&]{0,500} -p ?["']?[^\s"'$-]/,
  /\s(-u|--user)[ =]?["']?[^\s:]{1,100}:[^\s$]/,
  /\s--?[\w-]{0,30}(pass|token|secret|api-?key)[a-z]{0,6}[ =]["']?[^\s"'$-]/i,
];
const ASSIGNMENTS = /\b(\w{1,100})=["']?([^\s"'$`]{1,200})/g;

export function holdsSecret(text: string, known: readonly string[]): boolean {
  return (
    holdsCredential(text) ||
    PASSWORD_OPTIONS.some((shape) => shape.test(text)) ||
    text.matchAll(ASSIGNMENTS).some(([, key = "", value = ""]) => looksSecret(key, value)) ||
    known.some((secret) => text.includes(secret))
  );
}

const PREPARES = /^(cd|test|\[|\.|source|export|sleep|umask|command)$/;
const WRAPS =
  /^(env|nice|ionice|nohup|time|timeout|sudo|exec|flock|chronic|(ba|z)?sh|python[\d.]*|php|ruby|perl|node)$/;

/** Names a job after the program that it runs. Arguments never count, since one may be a password. */
export function programName(command: string, known: readonly string[]): string {
  const steps = command
    .slice(0, 2000)
    .replace(/'[^']*'|"[^"]*"|\\./g, "?")
    .split(/&&|\|\||[;|(){}](?=\s|$)|(?<=^|\s)\(/)
    .map((step) => step.trim().split(/\s+/));
  const words = steps.find(([first = ""]) => first && !PREPARES.test(first)) ?? [];
  const program = words.find(
    (word) => !/=|^-|^\d+[smh]?$|\.lock$/.test(word) && !WRAPS.test(basename(word)) && word !== "?",
  );
  const file = basename(program ?? words.find((word) => !word.includes("=")) ?? "");
  return (holdsSecret(file, known) ? "" : slug(file.replace(/(?<=.)\.[a-z]{1,4}$/, ""))) || "job";
}
