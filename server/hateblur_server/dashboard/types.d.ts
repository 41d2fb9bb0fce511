// The shapes of the server's replies. /v1/openapi.json describes them in full.

export type Level = "light" | "standard" | "strict";
export type Category = "hate" | "offensive" | "profanity" | "custom";
export type Counts = Partial<Record<Category, number>>;
export type Thresholds = Record<"hate" | "offensive", number | null>;

export interface Profile {
  name: string;
  level: Level;
  thresholds: Partial<Record<Level, Thresholds>>;
  always: string[];
  never: string[];
  sites: Record<string, Level | "off">;
  style: string;
  hide_until_checked: boolean;
  hide_when_away: boolean;
}

export interface Overview {
  settings: {
    active: string;
    profiles: Record<string, Profile>;
    enabled: boolean;
    paused_until: number | null;
    history: boolean;
  };
  locked: boolean;
  notices: { kind: string; time: number; file: string | null }[];
  thresholds: Record<Level, Record<keyof Thresholds, number>>;
}

export interface Tally {
  name: string;
  counts: Counts;
}

export interface History {
  days: Tally[];
  sites: Tally[];
  categories: Counts;
}

export interface Correction {
  id: string;
  text: string;
  verdict: "fine" | "hide";
  label: string;
  created: number;
}

export interface Result {
  scores: Record<keyof Thresholds, number>;
  spans: { start: number; end: number; category: Category }[];
}
