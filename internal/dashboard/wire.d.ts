// The JSON that the pages read. Generated from the Go types by: go test ./internal/dashboard -update
declare namespace Wire {
  /** A verdict, or how far something without one has come. */
  type State = "passed" | "healed" | "flaky" | "failed" | "error" | "skipped" | "running" | "queued" | "cancelled";
  type Counts = Partial<Record<State, number>>;
  type Severity = "critical" | "warning" | "info";
  type Rect = [left: number, top: number, right: number, bottom: number];

  interface About {
    version: string;
    project: string;
    advice: Record<string, string>;
  }

  interface Activity {
    lease: Lease;
    file: string;
    device: string;
    startedAt: string;
    doing?: string;
    outcome?: string;
  }

  interface Agent {
    id: string;
    name: string;
    version: string;
    online: boolean;
    draining: boolean;
    lastSeen?: string;
    kinds: string[];
    devices: FarmDevice[];
  }

  interface AgentStatus {
    connected: boolean;
    problem?: string;
    draining: boolean;
    serverVersion?: string;
    devices: FarmDevice[];
    login?: string;
    tasks: Activity[];
  }

  interface AgentWindow {
    server: string;
    name: string;
    status: AgentStatus | null;
    stopped: Problem | null;
  }

  interface Device {
    id: string;
    platform: string;
    name: string;
    osVersion: string;
    kind: string;
    state: string;
    model?: string;
    remedy?: string;
    holder?: string;
  }

  interface EarlierResult {
    job: string;
    task: number;
    test: Test;
  }

  interface Entity {
    scope: string;
    screen: string;
    flows: Flow[];
  }

  interface Event {
    kind: string;
    run?: string;
    test?: Test;
    step?: Step;
    text?: string;
  }

  interface Evidence {
    path: string;
    kind: string;
    job: string;
    task: number;
    test?: string;
    step?: number;
    ticket?: string;
    case?: string;
  }

  interface Exit {
    step: string;
    to: string;
  }

  interface Exploration {
    version: number;
    id: string;
    dir?: string;
    startedAt: string;
    durationMs: number;
    target: string;
    platform: string;
    goal: string;
    seed: number;
    findings: Finding[];
    personas: PersonaOutcome[];
    patterns: string[];
    screens: Place[];
    goalTest?: string;
    model: Usage;
    warnings: string[];
    error?: string;
    hint?: string;
  }

  interface Explored {
    id: string;
    startedAt: string;
    durationMs: number;
    target: string;
    platform: string;
    goal: string;
    critical: number;
    warning: number;
    info: number;
  }

  interface FailingDevice {
    agent: string;
    device: string;
    name?: string;
    tests: number;
    failed: number;
    errors: number;
    alone: number;
    lost: number;
    lastJob: string;
  }

  interface FarmDevice {
    id: string;
    platform: string;
    name: string;
    model?: string;
    osVersion: string;
    kind: string;
    state: string;
    remedy?: string;
    battery?: number;
    fingerprint?: string;
    key?: string;
    agent?: string;
    agentName?: string;
    job?: string;
    draining?: boolean;
    reservation?: Reservation;
  }

  interface FarmTrends {
    jobs: number;
    tests: FlakyTest[];
    devices: FailingDevice[];
  }

  interface Finding {
    severity: Severity;
    kind: string;
    description: string;
    element: string;
    evidence?: string;
    opinion?: boolean;
    fix?: string;
    screen: string;
    personas: string[];
    step: number;
    screenshot?: string;
    target?: Target;
    test?: string;
    steps: string[];
    confirmed: boolean;
    testFails: boolean;
  }

  interface FlakyTest {
    id: string;
    name: string;
    file: string;
    jobName?: string;
    device: string;
    flips: number;
    outcomes: JobOutcome[];
  }

  interface Flow {
    kind: string;
    via: string;
    to: string;
    trust: number;
  }

  interface Frame {
    key: string;
    place: string;
    viewport: Rect;
    pictured: boolean;
    nodes: Node[];
  }

  interface Heal {
    id: string;
    run: string;
    test: string;
    testFile: string;
    product: string;
    platform: string;
    locale?: string;
    os?: string;
    row?: string;
    file: string;
    line: number;
    step: string;
    rewritten?: string;
    unchanged?: string;
    before: string;
    after: string;
    resolvedBy: string;
    dropped?: boolean;
  }

  interface HookRun {
    hook: string;
    passed: boolean;
    log?: string;
  }

  interface Job {
    id: string;
    kind: string;
    name?: string;
    ticket?: string;
    submitter: string;
    rerunOf?: string;
    priority: number;
    place?: number;
    state: "queued" | "running" | "done" | "cancelled";
    waiting?: string;
    tasks: TaskCounts;
    verdict?: State;
    createdAt: string;
    finishedAt?: string;
    result?: Run;
  }

  interface JobEvent {
    id?: string;
    type: string;
    job: string;
    ticket?: string;
    task?: number;
    agent?: string;
    device?: string;
    text?: string;
    progress?: Event;
    tests?: Test[];
    summary?: Job;
  }

  interface JobOutcome {
    job: string;
    task: number;
    verdict: State;
  }

  interface Lease {
    job: string;
    task: number;
    token: number;
  }

  interface LogEntry {
    time: string;
    source: string;
    level: string;
    text: string;
    method?: string;
    url?: string;
    status?: number;
  }

  interface Memo {
    id: string;
    scope: string;
    kind: string;
    title: string;
    trust: number;
    path: string;
  }

  interface Model {
    name: string;
    provider: string;
    model: string;
    origin: string;
    key: string;
  }

  interface Node {
    number: number;
    depth: number;
    text: string;
    bounds: Rect;
    reachable: boolean;
  }

  interface Offer {
    tap: string;
    check: string;
    enter: string;
    control: boolean;
  }

  interface Ongoing {
    id: string;
    startedAt: string;
  }

  interface Origin {
    keyword?: string;
    text: string;
    file: string;
    line: number;
    background?: boolean;
    rows?: string[][];
    docString?: string;
  }

  interface Outcome {
    run: string;
    verdict: State;
  }

  interface PendingPicture {
    version: number;
    id: string;
    picture: Picture;
    run: string;
    test: string;
    file: string;
    line: number;
    step: string;
  }

  interface PersonaOutcome {
    name: string;
    description: string;
    goalReached: boolean;
    ended: "explored" | "steps" | "time" | "interrupted" | "error";
    steps: number;
    screens: number;
    findings: number;
    notes: string[];
    error?: string;
  }

  interface Picture {
    name: string;
    status: string;
    baseline: string;
    digest?: string;
    changed?: string[];
    before?: string;
    after?: string;
    difference?: string;
  }

  interface Place {
    name: string;
    address?: string;
    screenshot?: string;
    personas: string[];
    exits: Exit[];
  }

  interface PlannedTest {
    id: string;
    name: string;
    file: string;
    suite?: string;
    case?: string;
    steps?: number;
  }

  interface Problem {
    message: string;
    hint?: string;
  }

  interface Progress {
    id: string;
    startedAt: string;
    alive: boolean;
    events: Event[];
    next: number;
  }

  interface Reservation {
    id?: string;
    holder: string;
    owner?: string;
    until: string;
    idleSeconds?: number;
    latest?: string;
  }

  interface Run {
    version: number;
    id: string;
    verdict: State;
    startedAt: string;
    durationMs: number;
    tests: Test[];
    warnings: string[];
    model: Usage;
    seed?: string;
    error?: string;
    hint?: string;
    dir?: string;
  }

  interface Scenario {
    feature: string;
    featureKeyword: string;
    description?: string;
    featureLine: number;
    rule?: string;
    keyword: string;
    line: number;
  }

  interface Selector {
    platform?: string;
    id?: string;
    os?: string;
    model?: string;
    kind?: string;
    agent?: string;
  }

  interface Session {
    id: string;
    open: boolean;
    platform: string;
    device: string;
    deviceName: string;
    fallback?: string;
    steps: string[];
    reset: boolean;
    attached: boolean;
  }

  interface SlowStep {
    file: string;
    text: string;
    medianMs: number;
    samples: number;
  }

  interface Step {
    text: string;
    file?: string;
    line?: number;
    origin?: Origin;
    verdict: State;
    resolvedBy: string;
    durationMs: number;
    error: string;
    category?: string;
    round?: string;
    near?: string[];
    suggestions?: string[];
    closest?: Target[];
    inexact?: string[];
    heals?: string[];
    target?: Target;
    screenshot?: string;
    screen?: string;
    pictures?: Picture[];
    url?: string;
    actedAt?: string;
  }

  interface Summary {
    version: number;
    id: string;
    verdict: State;
    startedAt: string;
    durationMs: number;
    counts: Partial<Record<State, number>>;
    headline: string;
    model: Usage;
    bytes: number;
    killed?: boolean;
  }

  interface Target {
    name: string;
    bounds: Rect;
    viewport: Rect;
  }

  interface Task {
    job: string;
    number: number;
    file: string;
    selector: Selector;
    state: "queued" | "running" | "done" | "cancelled";
    agent?: string;
    device?: string;
    requeues: string[];
    planned: PlannedTest[];
    tests: Test[];
    evidence: Evidence[];
    listed?: number;
  }

  interface TaskCounts {
    queued: number;
    running: number;
    done: number;
  }

  interface Test {
    id: string;
    name: string;
    file: string;
    suite?: string;
    tags?: string[];
    scenario?: Scenario;
    platform: string;
    device: string;
    deviceName?: string;
    native?: boolean;
    fallback?: string;
    verdict: State;
    attempts: number;
    durationMs: number;
    error: string;
    category?: string;
    hint?: string;
    steps: Step[];
    warnings: string[];
    model: Usage;
    log?: string;
    video?: string;
    onFailure?: HookRun[];
    seed?: string;
    values?: Record<string, string>;
    startedAt?: string;
    learned?: string[];
    agent?: string;
    ticket?: string;
    case?: string;
  }

  interface TestTrend {
    id: string;
    name: string;
    file: string;
    platform: string;
    outcomes: Outcome[];
    flips: number;
    flaky: boolean;
  }

  interface Token {
    id: string;
    name: string;
    scope: string;
    createdAt: string;
    secret?: string;
  }

  interface Trends {
    runs: Summary[];
    tests: TestTrend[];
    slowSteps: SlowStep[];
    rungs: Record<string, number>;
  }

  interface Usage {
    calls: number;
    inputTokens: number;
    outputTokens: number;
  }

  interface Validation {
    valid: boolean;
    tests: number;
    steps: number;
    problems: Problem[];
    needModel: Problem[];
    todo?: Problem[];
    warnings: string[];
    ignored?: string[];
  }
}
