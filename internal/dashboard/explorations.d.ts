// The JSON of explorations. The types of internal/explore are the source.
declare namespace Wire {
  type Severity = "critical" | "warning" | "info";
  interface ExplorationHead { id: string; startedAt: string; durationMs: number; target: string; platform: string; goal: string }
  interface Explored extends ExplorationHead, Record<Severity, number> {}
  interface Finding {
    severity: Severity; kind: string; description: string; evidence?: string; opinion?: boolean; fix?: string; screen: string; personas: string[];
    screenshot?: string; target?: Target; test?: string; steps: string[]; confirmed: boolean; testFails: boolean;
  }
  interface PersonaOutcome {
    name: string; description: string; goalReached: boolean; ended: "explored" | "steps" | "time" | "interrupted" | "error";
    steps: number; screens: number; findings: number; notes: string[]; error?: string;
  }
  interface Place { name: string; address?: string; screenshot?: string; personas: string[]; exits: { step: string; to: string }[] }
  interface Exploration extends ExplorationHead {
    seed: number; findings: Finding[]; personas: PersonaOutcome[]; patterns: string[]; screens: Place[]; goalTest?: string; warnings: string[]; error?: string;
  }
}
