// The JSON that the pages read. The Go types of the same names are the source.
declare namespace Wire {
  type Verdict = "passed" | "healed" | "flaky" | "failed" | "error" | "skipped";
  /** A verdict, or how far something without one has come. */
  type State = Verdict | "running" | "queued" | "cancelled";
  type Rect = [left: number, top: number, right: number, bottom: number];
  type Counts = Partial<Record<State, number>>;

  interface About { version: string; project: string; advice: Record<string, string> }
  interface Problem { message: string; hint?: string }

  interface Usage { calls: number; inputTokens: number; outputTokens: number }
  interface Target { name: string; bounds: Rect; viewport: Rect }
  interface Step {
    text: string; file?: string; line?: number; verdict: State; resolvedBy: string; durationMs: number; error: string;
    category?: string; near?: string[]; closest?: Target[]; heals?: string[]; target?: Target; screenshot?: string; screen?: string;
  }
  interface Test {
    id: string; name: string; file: string; platform: string; device: string; deviceName?: string; fallback?: string; agent?: string; suite?: string;
    verdict: State; attempts: number; durationMs: number; error: string; category?: string; hint?: string;
    steps: Step[]; warnings: string[]; log?: string; video?: string;
  }
  interface Run {
    id: string; verdict: State; startedAt: string; durationMs: number; tests: Test[]; warnings: string[]; model?: Usage; error?: string; hint?: string;
  }
  interface Event { kind: string; test?: Test; step?: Step; text?: string }
  interface Ongoing { id: string; startedAt: string }
  interface Progress extends Ongoing { alive: boolean; events: Event[]; next: number }
  interface Summary extends Ongoing { verdict: State; durationMs: number; counts: Counts; headline: string; model: Usage }
  interface LogEntry { time: string; source: string; level: string; text: string; status?: number }

  interface Outcome { run: string; verdict: State }
  interface TestTrend { id: string; name: string; file: string; platform: string; outcomes: Outcome[]; flips: number; flaky: boolean }
  interface Trends {
    runs: Summary[]; tests: TestTrend[]; rungs: Record<string, number>;
    slowSteps: { file: string; text: string; medianMs: number; samples: number }[];
  }

  interface Heal {
    id: string; run: string; test: string; platform: string; file: string; line: number;
    step: string; rewritten?: string; unchanged?: string; before: string; after: string; resolvedBy: string;
  }
  interface Memo { id: string; scope: string; kind: string; title: string; trust: number; path: string }
  interface Entity { scope: string; screen: string; flows: { via: string; to: string }[] }
  interface Validation { valid: boolean; tests: number; steps: number; problems: Problem[]; needModel: Problem[]; warnings: string[] }
  interface Model { name: string; provider: string; model: string; origin: string; key: string }

  interface Device {
    id: string; platform: string; name: string; osVersion: string; kind: string; state: string; remedy?: string; holder?: string;
    key?: string; agentName?: string; job?: string; reservation?: { holder: string; until: string };
  }
  interface Agent { id: string; name: string; version: string; online: boolean; draining: boolean; lastSeen?: string; devices: Device[] }
  interface Job {
    id: string; name?: string; ticket?: string; submitter: string; state: "queued" | "running" | "done" | "cancelled"; waiting?: string;
    tasks: { queued: number; running: number; done: number }; verdict?: Verdict; createdAt: string; finishedAt?: string; result?: Run;
  }
  interface JobEvent { text?: string; progress?: Event; tests?: Test[] }

  interface Activity { lease: { job: string }; file: string; device: string; startedAt: string; doing?: string; outcome?: string }
  interface AgentStatus { connected: boolean; problem?: string; draining: boolean; devices: Device[]; login?: string; tasks: Activity[] }
  interface AgentWindow { server: string; name: string; status: AgentStatus | null; stopped: Problem | null }
}
