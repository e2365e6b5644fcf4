/** What a colour means. styles/tokens.css gives each its colours, through `data-tone`. */
export type Tone = "neutral" | "good" | "warn" | "bad" | "info";
