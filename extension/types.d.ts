// Shapes shared by the background script, the content scripts and the extension's own pages.

type Level = "light" | "standard" | "strict";
type SiteRule = Level | "off";
type MaskStyle = "blur" | "bar" | "post";
type Category = "hate" | "offensive" | "profanity" | "custom";
type Counts = Partial<Record<Category, number>>;

interface Span {
  start: number;
  end: number;
  category: Category;
  score: number;
}

/** The server's settings in force. */
interface Settings {
  revision: number | string;
  enabled: boolean;
  paused_until: number | null;
  level: Level;
  style: MaskStyle;
  hide_until_checked: boolean;
  hide_when_away: boolean;
  locked: boolean;
  history: boolean;
  sites: Record<string, SiteRule>;
}

/** What an administrator fixed through `storage.managed`. */
interface Managed {
  server?: string;
  token?: string;
  level?: Level;
  allowReveal?: boolean;
  hideUntilChecked?: boolean;
  hideWhenAway?: boolean;
}

interface Address {
  server: string;
  token: string;
}

/** What was last heard from the server. It outlives the background script. */
interface Status {
  connection: "online" | "away" | "refused";
  server: string;
  model: string;
  settings: Settings;
  managed: Managed;
}

type Mode = "on" | "off" | "paused" | "siteOff" | "dashboard";

/** All that a page needs to know. Verdicts stay good for as long as `revision` is the same. */
interface PageConfig {
  active: boolean;
  online: boolean;
  resumeAt: number | null;
  revision: string;
  style: MaskStyle;
  hideUntilChecked: boolean;
  hideWhenAway: boolean;
}

interface PageSummary {
  counts: Counts;
  failing: boolean;
}

/** Why a tab is, or is not, being filtered. The icon and the popup both show it. */
interface TabView {
  state: Mode | "away" | "refused" | "failing" | "unreachable" | "noPermission";
  site: string;
  counts: Counts;
  hidden: number;
}

/** Something that a PIN may guard. */
type Action =
  | { kind: "reveal"; reason: string }
  | { kind: "correct"; texts: string[]; verdict: "fine" | "hide" }
  | { kind: "undo"; ids: string[] }
  | { kind: "change"; changes: object }
  | { kind: "connect"; address: Address };

interface Failure {
  code: string;
  message: string;
  retryInMs?: number;
}

/** Every reply from the background script. */
type Reply<T> = { value: T; error?: undefined } | { error: Failure; value?: undefined };

type BackgroundToPage =
  | { type: "configure"; config: PageConfig }
  | { type: "unlocked"; ticket: string; reply: Reply<string[]> }
  | { type: "hideSelection" }
  | { type: "revealNext" };

/** Set by content/main.js; the background script calls it in each frame of a tab. */
declare var hateblur: { summary(): PageSummary; startVeiled(): void } | undefined;
/** Set by content/early.js. */
declare var hateblurStartsVeiled: boolean | undefined;
declare var scheduler:
  { postTask(task: () => void, options: { priority: string }): Promise<void> } | undefined;

interface Element {
  /** Firefox only. */
  readonly openOrClosedShadowRoot?: ShadowRoot | null;
}

interface ShadowRoot {
  /** Firefox only. */
  readonly wrappedJSObject?: ShadowRoot;
}
