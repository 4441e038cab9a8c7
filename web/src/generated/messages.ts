// Generated from the server's records by MessageTypesTest.

export type Request = {
  readonly id: string;
  readonly command: Command;
};

export type TableQuery = {
  readonly selection: Selection;
  readonly shape: Query;
  readonly fetch: boolean;
  readonly keep: boolean;
};

export type Download = {
  readonly selection: Selection;
  readonly format: FileFormat;
};

export type Message = Changed | Checked | Completed | DefinedChanged | Done | EditsApplied | Explained | Listed | NoteGone | NoteList | NoteListChanged | NoteNotice | NoteRights | NoteSchedule | Refused | ReportChanged | RevisionSaved | RunningList | RunsAsked | ScheduleList | ScheduleProblems | SettingList | Snapshot | StaleMarks | VisitorLeft | VisitorMoved | Welcome | WidgetAnswered | WorkerList;

export type Hits = {
  readonly hits: ReadonlyArray<Hit>;
  readonly more: boolean;
  readonly indexing: boolean;
};

export type Checkpoint = {
  readonly id: string;
  readonly message: string;
  readonly author: string;
  readonly time: number;
};

export type DestinationInfo = {
  readonly name: string;
  readonly kind: DestinationKind;
  readonly everySchedule: boolean;
  readonly takesReports: boolean;
  readonly address: string;
  readonly user: string;
  readonly waiting: number;
  readonly problem: string;
};

export type CallInfo = {
  readonly id: string;
  readonly noteId: NoteId;
  readonly user: string;
  readonly status: Status;
  readonly startedAt: number;
  readonly endedAt: number;
  readonly message: string;
};

export type Difference = {
  readonly paragraphId: ParagraphId;
  readonly number: number;
  readonly title: string;
  readonly earlierTitle: string;
  readonly aspects: ReadonlyArray<Aspect>;
  readonly lines: ReadonlyArray<DiffLine>;
};

export type GitStatus = {
  readonly branch: string;
  readonly hasRemote: boolean;
  readonly upstream: string;
  readonly ahead: number;
  readonly behind: number;
  readonly changes: ReadonlyArray<UncommittedFile>;
};

export type SyncResult = {
  readonly commits: number;
  readonly remarks: ReadonlyArray<string>;
};

export type Converted = {
  readonly count: number;
  readonly failures: ReadonlyArray<string>;
};

export type Plan = {
  readonly steps: ReadonlyArray<PlanStep>;
};

export type Command = AdminCommand | EditNote | HelpCommand | NotebookCommand | OpenNote | OwnerCommand | RunnerCommand | ShowCursor | TrustNote | UserCommand;

export type Selection = {
  readonly filters: ReadonlyArray<Filter>;
  readonly order: ReadonlyArray<Order>;
};

export type Query = Commonest | Histogram | Page | Pivot | Sample | Summary;

export type FileFormat = "CSV" | "SAFE_CSV" | "PARQUET" | "XLSX";

export type Changed = {
  readonly kind: "Changed";
  readonly noteId: NoteId;
  readonly version: number;
  readonly requestId: string | null;
  readonly changes: ReadonlyArray<Change>;
};

export type Checked = {
  readonly kind: "Checked";
  readonly requestId: string;
  readonly problems: ReadonlyArray<Problem> | null;
};

export type Completed = {
  readonly kind: "Completed";
  readonly requestId: string;
  readonly completions: Completions;
};

export type DefinedChanged = {
  readonly kind: "DefinedChanged";
  readonly noteId: NoteId;
};

export type Done = {
  readonly kind: "Done";
  readonly requestId: string;
  readonly noteId: NoteId | null;
  readonly paths: ReadonlyArray<NotePath>;
};

export type EditsApplied = {
  readonly kind: "EditsApplied";
  readonly noteId: NoteId;
  readonly editIds: ReadonlyArray<string>;
};

export type Explained = {
  readonly kind: "Explained";
  readonly requestId: string;
  readonly explanation: Explanation;
};

export type Listed = {
  readonly kind: "Listed";
  readonly requestId: string;
  readonly items: ReadonlyArray<Defined>;
  readonly cut: boolean;
  readonly failure: string;
};

export type NoteGone = {
  readonly kind: "NoteGone";
  readonly noteId: NoteId;
};

export type NoteList = {
  readonly kind: "NoteList";
  readonly notes: ReadonlyArray<NoteSummary>;
  readonly owned: ReadonlyArray<NoteId>;
};

export type NoteListChanged = {
  readonly kind: "NoteListChanged";
  readonly notes: ReadonlyArray<NoteSummary>;
  readonly owned: ReadonlyArray<NoteId>;
  readonly removed: ReadonlyArray<NoteId>;
};

export type NoteNotice = {
  readonly kind: "NoteNotice";
  readonly noteId: NoteId;
  readonly text: string;
};

export type NoteRights = {
  readonly kind: "NoteRights";
  readonly noteId: NoteId;
  readonly level: Level;
  readonly rights: Rights;
  readonly trusted: boolean;
};

export type NoteSchedule = {
  readonly kind: "NoteSchedule";
  readonly noteId: NoteId;
  readonly schedule: ScheduleInfo | null;
  readonly runs: ReadonlyArray<ScheduledRun>;
};

export type Refused = {
  readonly kind: "Refused";
  readonly requestId: string;
  readonly reason: Reason;
  readonly code: Reason;
  readonly message: string;
};

export type ReportChanged = {
  readonly kind: "ReportChanged";
  readonly noteId: NoteId;
  readonly reportId: string;
  readonly changes: ReadonlyArray<Change>;
};

export type RevisionSaved = {
  readonly kind: "RevisionSaved";
  readonly noteId: NoteId;
};

export type RunningList = {
  readonly kind: "RunningList";
  readonly activities: ReadonlyArray<Activity>;
};

export type RunsAsked = {
  readonly kind: "RunsAsked";
  readonly noteId: NoteId;
  readonly user: string;
  readonly runIds: ReadonlyArray<RunId>;
};

export type ScheduleList = {
  readonly kind: "ScheduleList";
  readonly schedules: ReadonlyArray<ScheduleInfo>;
};

export type ScheduleProblems = {
  readonly kind: "ScheduleProblems";
  readonly schedules: ReadonlyArray<ScheduleInfo>;
};

export type SettingList = {
  readonly kind: "SettingList";
  readonly settings: ReadonlyArray<Setting>;
  readonly groups: ReadonlyArray<Group>;
};

export type Snapshot = {
  readonly kind: "Snapshot";
  readonly note: Note;
  readonly revision: Revision;
};

export type StaleMarks = {
  readonly kind: "StaleMarks";
  readonly noteId: NoteId;
  readonly marks: ReadonlyArray<Mark>;
};

export type VisitorLeft = {
  readonly kind: "VisitorLeft";
  readonly noteId: NoteId;
  readonly visitor: Visitor;
};

export type VisitorMoved = {
  readonly kind: "VisitorMoved";
  readonly noteId: NoteId;
  readonly visitor: Visitor;
};

export type Welcome = {
  readonly kind: "Welcome";
  readonly version: string;
  readonly now: number;
  readonly user: string;
  readonly admin: boolean;
  readonly local: boolean;
  readonly maySetUp: boolean;
  readonly settings: ReadonlyArray<Outline>;
  readonly defaultSetting: string;
};

export type WidgetAnswered = {
  readonly kind: "WidgetAnswered";
  readonly requestId: string;
  readonly outputs: string;
  readonly failure: string;
};

export type WorkerList = {
  readonly kind: "WorkerList";
  readonly workers: ReadonlyArray<WorkerInfo>;
  readonly notePaths: { readonly [key: string]: string };
};

export type Hit = {
  readonly noteId: NoteId;
  readonly path: NotePath;
  readonly paragraphId: ParagraphId | null;
  readonly heading: Excerpt;
  readonly snippet: Excerpt;
  readonly inOutput: boolean;
};

export type DestinationKind = "WEBHOOK" | "MAIL";

export type NoteId = string;

export type Status = "RUNNING" | "FINISHED" | "FAILED" | "CANCELLED";

export type ParagraphId = string;

export type Aspect = "ADDED" | "REMOVED" | "MOVED" | "CODE" | "TITLE" | "OUTPUT" | "LAYOUT" | "FORMS";

export type DiffLine = {
  readonly kind: LineKind;
  readonly text: string;
};

export type UncommittedFile = {
  readonly file: string;
  readonly state: FileState;
  readonly note: NoteSummary | null;
};

export type PlanStep = {
  readonly paragraphId: ParagraphId;
  readonly label: string;
  readonly purpose: Purpose;
  readonly name: string;
};

export type AdminCommand = CreateSetting | DeleteSetting | RestartSetting | UpdateSetting | WatchSettings;

export type EditNote = {
  readonly kind: "EditNote";
  readonly noteId: NoteId;
  readonly epoch: string;
  readonly edit: Edit;
};

export type HelpCommand = Check | Explain | ListDefined | TellWidget | WatchDefined;

export type NotebookCommand = CloneNote | DeleteNotes | MoveFolder | RestoreNotes | TrashNotes | WatchRunning;

export type OpenNote = {
  readonly kind: "OpenNote";
  readonly noteId: NoteId;
  readonly since: Revision | null;
  readonly unanswered: ReadonlyArray<string>;
};

export type OwnerCommand = MoveNote | ShareNote;

export type RunnerCommand = AnswerForm | AnswerPrompt | Bind | CancelAll | CancelParagraph | Complete | ReportCommand | RestartInterpreter | RunAll | RunParagraph | RunParagraphs | RunStale | SetUpAndRun;

export type ShowCursor = {
  readonly kind: "ShowCursor";
  readonly noteId: NoteId;
  readonly tab: string;
  readonly seen: Revision;
  readonly cursor: Cursor | null;
};

export type TrustNote = {
  readonly kind: "TrustNote";
  readonly noteId: NoteId;
  readonly trusted: boolean;
};

export type UserCommand = CreateNote | StopWorker | WatchNotes | WatchSchedules;

export type Filter = {
  readonly column: number;
  readonly comparison: Comparison;
  readonly value: string;
};

export type Order = {
  readonly column: number;
  readonly descending: boolean;
};

export type Commonest = {
  readonly kind: "Commonest";
  readonly column: number;
};

export type Histogram = {
  readonly kind: "Histogram";
  readonly column: number;
  readonly bins: number;
};

export type Page = {
  readonly kind: "Page";
  readonly offset: number;
  readonly limit: number;
};

export type Pivot = {
  readonly kind: "Pivot";
  readonly keys: ReadonlyArray<number>;
  readonly totals: ReadonlyArray<Total>;
};

export type Sample = {
  readonly kind: "Sample";
  readonly columns: ReadonlyArray<number>;
  readonly limit: number;
};

export type Summary = {
  readonly kind: "Summary";
  readonly column: number;
};

export type Change = BindingChanged | DisplayChanged | FormsChanged | HeaderChanged | OutputChanged | OutputsReplaced | ParagraphInserted | ParagraphMoved | ParagraphRemoved | RestChanged | RunsChanged | TextAppended | TextEdited;

export type Problem = {
  readonly from: number;
  readonly to: number;
  readonly severity: ProblemSeverity;
  readonly message: string;
};

export type Completions = {
  readonly from: number;
  readonly items: ReadonlyArray<CompletionsItem>;
};

export type NotePath = string;

export type Explanation = {
  readonly from: number;
  readonly to: number;
  readonly signature: string;
  readonly documentation: string;
};

export type Defined = {
  readonly name: string;
  readonly kind: CompletionsKind;
  readonly type: string;
  readonly preview: string;
  readonly code: string;
  readonly hasParts: boolean;
};

export type NoteSummary = {
  readonly id: NoteId;
  readonly path: NotePath;
  readonly format: NoteFormat;
  readonly modifiedAt: number;
  readonly damage: string;
};

export type Level = "NONE" | "READ" | "RUN" | "WRITE" | "OWN";

export type Rights = {
  readonly owners: ReadonlyArray<string>;
  readonly writers: ReadonlyArray<string>;
  readonly runners: ReadonlyArray<string>;
  readonly readers: ReadonlyArray<string>;
};

export type ScheduleInfo = {
  readonly noteId: NoteId;
  readonly path: NotePath;
  readonly timing: Timing;
  readonly retries: number;
  readonly params: { readonly [key: string]: unknown };
  readonly afterPath: NotePath | null;
  readonly alerts: Subscription;
  readonly standing: ScheduleStatus;
  readonly user: string;
  readonly reason: string;
  readonly next: number | null;
  readonly last: ScheduledRun | null;
  readonly failure: ScheduledRun | null;
  readonly mayChange: boolean;
};

export type ScheduledRun = {
  readonly id: string;
  readonly status: Verdict;
  readonly user: string;
  readonly byHand: boolean;
  readonly startedAt: number;
  readonly endedAt: number;
  readonly firings: number;
  readonly message: string;
  readonly hasOutputs: boolean;
  readonly input: RunInput;
  readonly attempt: Attempt;
};

export type Reason = "BAD_REQUEST" | "INVALID_JSON" | "UNAUTHORIZED" | "FORBIDDEN" | "LOGIN_FAILED" | "ADMIN_REQUIRED" | "NOTE_ACCESS_DENIED" | "ROLE_REQUIRED" | "APPROVAL_REQUIRED" | "ORIGIN_NOT_ALLOWED" | "NOT_FOUND" | "ROUTE_NOT_FOUND" | "NOTE_NOT_FOUND" | "PARAGRAPH_NOT_FOUND" | "FOLDER_NOT_FOUND" | "REVISION_NOT_FOUND" | "OUTPUT_NOT_FOUND" | "INTERPRETER_NOT_FOUND" | "SETTING_NOT_FOUND" | "SCHEDULE_NOT_FOUND" | "RUN_NOT_FOUND" | "WORKER_NOT_FOUND" | "SESSION_NOT_FOUND" | "USER_NOT_FOUND" | "TOKEN_NOT_FOUND" | "CREDENTIAL_NOT_FOUND" | "DESTINATION_NOT_FOUND" | "FILE_NOT_FOUND" | "CONFLICT" | "EDIT_CONFLICT" | "ENGINE_REQUIRED" | "NOTE_ALREADY_EXISTS" | "FILE_ALREADY_EXISTS" | "NOTE_ALREADY_RUNNING" | "PARAGRAPH_DISABLED" | "RUN_QUEUE_FULL" | "FULL_RESULT_UNAVAILABLE" | "NOTHING_TO_COMMIT" | "GIT_UNAVAILABLE" | "SERVER_STOPPING" | "PRECONDITION_FAILED" | "CONTENT_TOO_LARGE" | "URI_TOO_LONG" | "UNPROCESSABLE_CONTENT" | "NOTE_UNREADABLE" | "TABLE_QUERY_FAILED" | "DELIVERY_FAILED" | "TOO_MANY_REQUESTS" | "LOGIN_THROTTLED" | "REQUEST_HEADER_FIELDS_TOO_LARGE" | "INTERNAL_SERVER_ERROR" | "SERVICE_UNAVAILABLE" | "MEMORY_LOW" | "SEARCH_NOT_READY" | "REALM_UNAVAILABLE" | "INSUFFICIENT_STORAGE" | "STORAGE_FULL";

export type Activity = {
  readonly runId: RunId;
  readonly noteId: NoteId;
  readonly path: NotePath;
  readonly paragraphId: ParagraphId;
  readonly label: string;
  readonly user: string;
  readonly running: boolean;
  readonly since: number;
  readonly step: string;
  readonly tasksDone: number;
  readonly tasks: number;
  readonly cancellable: boolean;
};

export type RunId = string;

export type Setting = {
  readonly name: string;
  readonly group: string;
  readonly properties: ReadonlyArray<Property>;
  readonly environment: { readonly [key: string]: string };
  readonly dependencies: ReadonlyArray<Dependency>;
  readonly precode: { readonly [key: string]: string };
  readonly sharing: Sharing;
  readonly placement: Placement;
  readonly lifecycle: Lifecycle;
};

export type Group = {
  readonly name: string;
  readonly interpreters: ReadonlyArray<Member>;
  readonly impersonates: boolean;
};

export type Note = {
  readonly id: NoteId;
  readonly path: NotePath;
  readonly interpreters: Interpreters;
  readonly paragraphs: ReadonlyArray<Paragraph>;
  readonly forms: Forms;
  readonly bindings: ReadonlyArray<Binding>;
  readonly opensAsReport: boolean;
};

export type Revision = {
  readonly epoch: string;
  readonly version: number;
};

export type Mark = {
  readonly paragraphId: ParagraphId;
  readonly quiet: boolean;
  readonly reasons: ReadonlyArray<StaleReason>;
};

export type Visitor = {
  readonly user: string;
  readonly tab: string;
  readonly cursor: Cursor | null;
};

export type Outline = {
  readonly name: string;
  readonly group: Group;
};

export type WorkerInfo = {
  readonly id: string;
  readonly setting: string;
  readonly state: State;
  readonly principals: ReadonlyArray<RunPrincipal>;
  readonly host: string;
  readonly pid: number;
  readonly startedAt: number;
  readonly heapUsed: number;
  readonly heapLimit: number;
};

export type Excerpt = {
  readonly pieces: ReadonlyArray<Piece>;
};

export type LineKind = "SAME" | "ADDED" | "REMOVED" | "GAP";

export type FileState = "NEW" | "CHANGED" | "DELETED";

export type Purpose = "ASKED" | "STALE" | "DEPENDS" | "PROVIDES" | "RESTORES" | "PUTS_BACK";

export type CreateSetting = {
  readonly kind: "CreateSetting";
  readonly setting: Setting;
};

export type DeleteSetting = {
  readonly kind: "DeleteSetting";
  readonly name: string;
};

export type RestartSetting = {
  readonly kind: "RestartSetting";
  readonly name: string;
};

export type UpdateSetting = {
  readonly kind: "UpdateSetting";
  readonly change: SettingChange;
};

export type WatchSettings = {
  readonly kind: "WatchSettings";
};

export type Edit = ClearOutputs | CopyParagraph | EditText | InsertParagraph | MergeParagraphs | MoveParagraph | RemoveNoteForm | RemoveParagraph | RestoreParagraph | SetDisplay | SetInterpreters | SetText | SetView | SplitParagraph;

export type Check = {
  readonly kind: "Check";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly text: string;
};

export type Explain = {
  readonly kind: "Explain";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly text: string;
  readonly offset: number;
};

export type ListDefined = {
  readonly kind: "ListDefined";
  readonly noteId: NoteId;
  readonly setting: string;
  readonly interpreter: string;
  readonly path: ReadonlyArray<string>;
};

export type TellWidget = {
  readonly kind: "TellWidget";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly message: string;
};

export type WatchDefined = {
  readonly kind: "WatchDefined";
  readonly noteId: NoteId;
};

export type CloneNote = {
  readonly kind: "CloneNote";
  readonly noteId: NoteId;
  readonly path: string;
};

export type DeleteNotes = {
  readonly kind: "DeleteNotes";
  readonly noteIds: ReadonlyArray<NoteId>;
};

export type MoveFolder = {
  readonly kind: "MoveFolder";
  readonly folder: string;
  readonly path: string;
};

export type RestoreNotes = {
  readonly kind: "RestoreNotes";
  readonly noteIds: ReadonlyArray<NoteId>;
};

export type TrashNotes = {
  readonly kind: "TrashNotes";
  readonly noteIds: ReadonlyArray<NoteId>;
};

export type WatchRunning = {
  readonly kind: "WatchRunning";
};

export type MoveNote = {
  readonly kind: "MoveNote";
  readonly noteId: NoteId;
  readonly path: string;
};

export type ShareNote = {
  readonly kind: "ShareNote";
  readonly noteId: NoteId;
  readonly changes: { readonly [key: string]: Level };
};

export type AnswerForm = {
  readonly kind: "AnswerForm";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId | null;
  readonly name: string;
  readonly values: ReadonlyArray<string>;
};

export type AnswerPrompt = {
  readonly kind: "AnswerPrompt";
  readonly noteId: NoteId;
  readonly promptId: string;
  readonly text: string;
};

export type Bind = {
  readonly kind: "Bind";
  readonly noteId: NoteId;
  readonly paragraphId: string;
  readonly name: string;
  readonly json: string | null;
};

export type CancelAll = {
  readonly kind: "CancelAll";
  readonly noteId: NoteId;
};

export type CancelParagraph = {
  readonly kind: "CancelParagraph";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
};

export type Complete = {
  readonly kind: "Complete";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly text: string;
  readonly cursor: number;
};

export type ReportCommand = CancelReport | CloseReport | ShowReport;

export type RestartInterpreter = {
  readonly kind: "RestartInterpreter";
  readonly noteId: NoteId;
  readonly setting: string;
};

export type RunAll = {
  readonly kind: "RunAll";
  readonly noteId: NoteId;
  readonly passwords: { readonly [key: string]: string };
};

export type RunParagraph = {
  readonly kind: "RunParagraph";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly passwords: { readonly [key: string]: string };
};

export type RunParagraphs = {
  readonly kind: "RunParagraphs";
  readonly noteId: NoteId;
  readonly paragraphIds: ReadonlyArray<ParagraphId>;
  readonly passwords: { readonly [key: string]: string };
};

export type RunStale = {
  readonly kind: "RunStale";
  readonly noteId: NoteId;
  readonly goal: Goal;
  readonly paragraphId: ParagraphId | null;
  readonly passwords: { readonly [key: string]: string };
};

export type SetUpAndRun = {
  readonly kind: "SetUpAndRun";
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly passwords: { readonly [key: string]: string };
};

export type Cursor = {
  readonly paragraphId: ParagraphId;
  readonly inCode: boolean;
  readonly anchor: number;
  readonly head: number;
};

export type CreateNote = {
  readonly kind: "CreateNote";
  readonly path: string;
  readonly defaultInterpreter: string;
};

export type StopWorker = {
  readonly kind: "StopWorker";
  readonly workerId: string;
};

export type WatchNotes = {
  readonly kind: "WatchNotes";
};

export type WatchSchedules = {
  readonly kind: "WatchSchedules";
};

export type Comparison = "CONTAINS" | "EQUAL" | "EXACTLY" | "NOT_EQUAL" | "LESS" | "AT_MOST" | "GREATER" | "AT_LEAST" | "NULL" | "NOT_NULL";

export type Total = {
  readonly column: number;
  readonly aggregate: Aggregate;
};

export type BindingChanged = {
  readonly kind: "BindingChanged";
  readonly paragraphId: string;
  readonly name: string;
  readonly binding: Binding | null;
};

export type DisplayChanged = {
  readonly kind: "DisplayChanged";
  readonly paragraphId: ParagraphId;
  readonly display: Display;
  readonly views: { readonly [key: number]: View };
};

export type FormsChanged = {
  readonly kind: "FormsChanged";
  readonly paragraphId: ParagraphId | null;
  readonly forms: Forms;
};

export type HeaderChanged = {
  readonly kind: "HeaderChanged";
  readonly path: NotePath;
  readonly interpreters: Interpreters;
};

export type OutputChanged = {
  readonly kind: "OutputChanged";
  readonly paragraphId: ParagraphId;
  readonly index: number;
  readonly output: Output;
};

export type OutputsReplaced = {
  readonly kind: "OutputsReplaced";
  readonly paragraphId: ParagraphId;
  readonly fromIndex: number;
  readonly outputs: ReadonlyArray<Output>;
};

export type ParagraphInserted = {
  readonly kind: "ParagraphInserted";
  readonly index: number;
  readonly paragraph: Paragraph;
};

export type ParagraphMoved = {
  readonly kind: "ParagraphMoved";
  readonly paragraphId: ParagraphId;
  readonly index: number;
};

export type ParagraphRemoved = {
  readonly kind: "ParagraphRemoved";
  readonly paragraphId: ParagraphId;
};

export type RestChanged = {
  readonly kind: "RestChanged";
  readonly paragraphId: ParagraphId;
  readonly index: number;
  readonly rest: FullResultState | null;
};

export type RunsChanged = {
  readonly kind: "RunsChanged";
  readonly paragraphId: ParagraphId;
  readonly waiting: ReadonlyArray<QueuedRun>;
  readonly run: RunState | null;
};

export type TextAppended = {
  readonly kind: "TextAppended";
  readonly paragraphId: ParagraphId;
  readonly text: string;
};

export type TextEdited = {
  readonly kind: "TextEdited";
  readonly paragraphId: ParagraphId;
  readonly ranges: ReadonlyArray<TextRange>;
};

export type ProblemSeverity = "ERROR" | "WARNING" | "HINT";

export type CompletionsItem = {
  readonly text: string;
  readonly kind: CompletionsKind;
  readonly detail: string;
};

export type CompletionsKind = "VALUE" | "FUNCTION" | "TYPE" | "NAMESPACE" | "KEYWORD" | "TABLE" | "COLUMN";

export type NoteFormat = "ZPLN" | "TEXT";

export type Timing = {
  readonly cron: string;
  readonly zone: string;
  readonly limitSeconds: number;
  readonly after: string;
  readonly params: { readonly [key: string]: unknown };
  readonly retries: number;
  readonly retryDelaySeconds: number;
};

export type Subscription = {
  readonly alertsTo: ReadonlyArray<string>;
  readonly reportTo: ReadonlyArray<string>;
};

export type ScheduleStatus = "ON" | "PAUSED" | "HELD";

export type Verdict = "RUNNING" | "FINISHED" | "FAILED" | "CANCELLED" | "TIMED_OUT" | "INTERRUPTED" | "SKIPPED" | "MISSED";

export type RunInput = {
  readonly scheduledAt: number;
  readonly zone: string;
  readonly params: { readonly [key: string]: ReadonlyArray<string> };
  readonly trusted: boolean;
};

export type Attempt = {
  readonly number: number;
  readonly repeats: string;
  readonly retryAt: number;
  readonly retried: boolean;
};

export type Property = {
  readonly name: string;
  readonly value: string;
  readonly type: Type;
};

export type Dependency = {
  readonly artifact: string;
  readonly exclusions: ReadonlyArray<string>;
};

export type Sharing = {
  readonly perNote: BindingMode;
  readonly perUser: BindingMode;
  readonly impersonate: boolean;
};

export type Placement = Existing | Local | Ssh;

export type Lifecycle = {
  readonly spare: boolean;
  readonly idleSeconds: number;
  readonly orphanSeconds: number;
};

export type Member = {
  readonly name: string;
  readonly language: string;
  readonly templates: boolean;
  readonly aliases: ReadonlyArray<string>;
};

export type Interpreters = {
  readonly defaultSetting: string;
  readonly aliases: { readonly [key: string]: string };
};

export type Paragraph = {
  readonly id: ParagraphId;
  readonly text: string;
  readonly textVersion: number;
  readonly display: Display;
  readonly views: { readonly [key: number]: View };
  readonly forms: Forms;
  readonly waiting: ReadonlyArray<QueuedRun>;
  readonly run: RunState | null;
  readonly outputs: ReadonlyArray<Output>;
};

export type Forms = {
  readonly fields: ReadonlyArray<Form>;
  readonly answers: { readonly [key: string]: Answer };
  readonly noteFields: ReadonlyArray<string>;
};

export type Binding = {
  readonly paragraphId: string;
  readonly name: string;
  readonly json: string;
  readonly trusted: boolean;
};

export type StaleReason = {
  readonly cause: StaleCause;
  readonly names: ReadonlyArray<string>;
  readonly source: ParagraphId | null;
  readonly text: string;
  readonly phrases: ReadonlyArray<Phrase>;
};

export type State = "STARTING" | "RECONNECTING" | "SPARE" | "IDLE" | "BUSY";

export type RunPrincipal = {
  readonly noteId: NoteId;
  readonly user: string;
  readonly scope: string;
};

export type Piece = {
  readonly text: string;
  readonly found: boolean;
};

export type SettingChange = {
  readonly before: Setting;
  readonly after: Setting;
  readonly propertyOrigins: { readonly [key: string]: string };
  readonly variableOrigins: { readonly [key: string]: string };
};

export type ClearOutputs = {
  readonly kind: "ClearOutputs";
  readonly paragraphId: ParagraphId;
};

export type CopyParagraph = {
  readonly kind: "CopyParagraph";
  readonly paragraphId: ParagraphId;
  readonly index: number;
  readonly text: string;
  readonly display: Display;
  readonly sourceId: ParagraphId;
};

export type EditText = {
  readonly kind: "EditText";
  readonly paragraphId: ParagraphId;
  readonly baseVersion: number;
  readonly ranges: ReadonlyArray<TextRange>;
};

export type InsertParagraph = {
  readonly kind: "InsertParagraph";
  readonly paragraphId: ParagraphId;
  readonly index: number;
  readonly text: string;
  readonly display: Display;
};

export type MergeParagraphs = {
  readonly kind: "MergeParagraphs";
  readonly paragraphId: ParagraphId;
  readonly baseVersion: number;
  readonly nextId: ParagraphId;
  readonly nextVersion: number;
  readonly text: string;
};

export type MoveParagraph = {
  readonly kind: "MoveParagraph";
  readonly paragraphId: ParagraphId;
  readonly index: number;
};

export type RemoveNoteForm = {
  readonly kind: "RemoveNoteForm";
  readonly name: string;
};

export type RemoveParagraph = {
  readonly kind: "RemoveParagraph";
  readonly paragraphId: ParagraphId;
  readonly baseVersion: number | null;
};

export type RestoreParagraph = {
  readonly kind: "RestoreParagraph";
  readonly paragraphId: ParagraphId;
  readonly index: number;
  readonly text: string;
  readonly display: Display;
};

export type SetDisplay = {
  readonly kind: "SetDisplay";
  readonly paragraphId: ParagraphId;
  readonly before: Display;
  readonly after: Display;
};

export type SetInterpreters = {
  readonly kind: "SetInterpreters";
  readonly before: Interpreters;
  readonly after: Interpreters;
};

export type SetText = {
  readonly kind: "SetText";
  readonly paragraphId: ParagraphId;
  readonly text: string;
};

export type SetView = {
  readonly kind: "SetView";
  readonly paragraphId: ParagraphId;
  readonly outputIndex: number;
  readonly before: View | null;
  readonly after: View;
};

export type SplitParagraph = {
  readonly kind: "SplitParagraph";
  readonly paragraphId: ParagraphId;
  readonly baseVersion: number;
  readonly from: number;
  readonly newId: ParagraphId;
  readonly text: string;
};

export type CancelReport = {
  readonly kind: "CancelReport";
  readonly noteId: NoteId;
};

export type CloseReport = {
  readonly kind: "CloseReport";
  readonly noteId: NoteId;
};

export type ShowReport = {
  readonly kind: "ShowReport";
  readonly noteId: NoteId;
  readonly values: ReadonlyArray<FormValue>;
  readonly passwords: { readonly [key: string]: string };
  readonly repeat: ReadonlyArray<ParagraphId>;
};

export type Goal = "STALE" | "NEEDS" | "DEPENDENTS";

export type Aggregate = "SUM" | "COUNT" | "AVG" | "MIN" | "MAX";

export type Display = {
  readonly title: string;
  readonly titleShown: boolean;
  readonly codeHidden: boolean;
  readonly outputHidden: boolean;
  readonly width: number;
  readonly enabled: boolean;
  readonly fontSize: number;
};

export type View = {
  readonly mode: Mode;
  readonly keys: ReadonlyArray<Field>;
  readonly groups: ReadonlyArray<Field>;
  readonly values: ReadonlyArray<Measure>;
  readonly scatter: Scatter;
  readonly binning: Binning;
  readonly style: Style;
  readonly ranking: Ranking;
  readonly formats: ReadonlyArray<NumberFormat>;
  readonly height: number;
};

export type Output = Angular | Bundle | Failure | Foreign | Html | Image | Markdown | Offer | Rows | Stored | Text;

export type FullResultState = {
  readonly resultId: string;
  readonly workerId: string;
  readonly state: FetchStatus;
  readonly rows: number;
  readonly jobs: ReadonlyArray<Job>;
  readonly problem: string;
  readonly fetchedAt: number | null;
};

export type QueuedRun = {
  readonly id: RunId;
  readonly reason: string;
};

export type RunState = {
  readonly id: RunId | null;
  readonly status: Status;
  readonly startedAt: number | null;
  readonly endedAt: number | null;
  readonly step: string;
  readonly jobs: ReadonlyArray<Job>;
  readonly prompt: Prompt | null;
};

export type TextRange = {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
};

export type Type = "STRING" | "TEXTAREA" | "NUMBER" | "URL" | "PASSWORD" | "CHECKBOX";

export type BindingMode = "SHARED" | "SCOPED" | "ISOLATED";

export type Existing = {
  readonly kind: "Existing";
  readonly host: string;
  readonly port: number;
  readonly secret: string;
};

export type Local = {
  readonly kind: "Local";
};

export type Ssh = {
  readonly kind: "Ssh";
  readonly hosts: ReadonlyArray<string>;
  readonly sshConfig: string;
  readonly java: string;
  readonly installation: string;
  readonly dataFolder: string;
};

export type Form = {
  readonly name: string;
  readonly label: string;
  readonly kind: FormKind;
  readonly noteWide: boolean;
  readonly defaults: ReadonlyArray<string>;
  readonly options: ReadonlyArray<FormOption>;
};

export type Answer = {
  readonly values: ReadonlyArray<string>;
  readonly trusted: boolean;
};

export type StaleCause = "EDITED" | "INCLUDED_EDITED" | "FORM_CHANGED" | "DEFINED_AGAIN" | "NO_LONGER_DEFINED" | "SOURCE_DELETED" | "SOURCE_FAILED" | "SOURCE_EDITED" | "SOURCE_STALE" | "SHADOWED" | "OUT_OF_ORDER" | "REPEATED" | "RESTORED";

export type Phrase = {
  readonly kind: PhraseKind;
  readonly text: string;
};

export type FormValue = {
  readonly paragraphId: ParagraphId | null;
  readonly name: string;
  readonly values: ReadonlyArray<string>;
};

export type Mode = "TABLE" | "BAR" | "PIE" | "AREA" | "LINE" | "SCATTER" | "HISTOGRAM" | "HEAT_MAP" | "TILE";

export type Field = {
  readonly name: string;
  readonly index: number;
};

export type Measure = {
  readonly field: Field;
  readonly aggregate: Aggregate;
};

export type Scatter = {
  readonly x: Field | null;
  readonly y: Field | null;
  readonly group: Field | null;
  readonly size: Field | null;
};

export type Binning = {
  readonly field: Field | null;
  readonly bins: number;
};

export type Style = {
  readonly stacked: boolean;
  readonly layers: Layers;
  readonly fromZero: boolean;
  readonly zoomStrip: boolean;
  readonly epochKeys: boolean;
  readonly labels: Labels;
  readonly degrees: number;
};

export type Ranking = {
  readonly sort: Sort;
  readonly top: number;
};

export type NumberFormat = {
  readonly column: string;
  readonly grouped: boolean;
  readonly decimals: number | null;
};

export type Angular = {
  readonly kind: "Angular";
  readonly template: string;
};

export type Bundle = {
  readonly kind: "Bundle";
  readonly displayId: string;
  readonly standard: Output;
  readonly figure: Figure | null;
  readonly width: number;
};

export type Failure = {
  readonly kind: "Failure";
  readonly message: string;
  readonly detail: string;
  readonly position: Position | null;
  readonly setUp: string;
};

export type Foreign = {
  readonly kind: "Foreign";
  readonly type: string;
  readonly data: string;
};

export type Html = {
  readonly kind: "Html";
  readonly html: string;
};

export type Image = {
  readonly kind: "Image";
  readonly base64: string;
};

export type Markdown = {
  readonly kind: "Markdown";
  readonly html: string;
};

export type Offer = {
  readonly kind: "Offer";
  readonly message: string;
  readonly workerId: string;
};

export type Rows = {
  readonly kind: "Rows";
  readonly table: Table;
  readonly rest: FullResultState | null;
  readonly chart: SavedChart | null;
};

export type Stored = {
  readonly kind: "Stored";
  readonly id: string;
  readonly type: string;
  readonly bytes: number;
  readonly rest: FullResultState | null;
};

export type Text = {
  readonly kind: "Text";
  readonly text: string;
  readonly wholeId: string;
};

export type FetchStatus = "UNFETCHED" | "FETCHING" | "FETCHED" | "TOO_LARGE" | "GONE";

export type Job = {
  readonly id: string;
  readonly title: string;
  readonly link: string;
  readonly state: JobState;
  readonly stages: ReadonlyArray<JobStage>;
};

export type Prompt = {
  readonly id: string;
  readonly user: string;
  readonly text: string;
  readonly secret: boolean;
};

export type FormKind = "TEXT" | "PASSWORD" | "SELECT" | "CHECKBOX" | "NUMBER" | "DATE" | "DATE_RANGE";

export type FormOption = {
  readonly value: string;
  readonly label: string;
};

export type PhraseKind = "WORDS" | "NAME" | "SOURCE";

export type Layers = "STACK" | "STREAM" | "EXPAND";

export type Labels = "DEFAULT" | "ROTATE" | "HIDE";

export type Sort = "AUTOMATIC" | "QUERY" | "KEY" | "LARGEST" | "SMALLEST";

export type Figure = {
  readonly library: Library;
  readonly json: string;
};

export type Position = {
  readonly line: number;
  readonly column: number;
};

export type Table = {
  readonly columns: ReadonlyArray<Column>;
  readonly rows: ReadonlyArray<ReadonlyArray<string | null>>;
  readonly truncated: boolean;
};

export type SavedChart = {
  readonly shape: Query;
  readonly data: QueryResult;
};

export type JobState = "WAITING" | "RUNNING" | "SUCCEEDED" | "FAILED";

export type JobStage = {
  readonly name: string;
  readonly done: number;
  readonly running: number;
  readonly failed: number;
  readonly total: number;
};

export type Library = "PLOTLY" | "VEGA" | "WIDGETS";

export type Column = {
  readonly name: string;
  readonly kind: Kind;
  readonly typeName: string;
  readonly categories?: ReadonlyArray<string>;
};

export type QueryResult = {
  readonly table: Table;
  readonly rowCount: number;
  readonly skipped: number;
};

export type Kind = "NUMBER" | "TEXT" | "BOOLEAN" | "DATE" | "TIMESTAMP" | "DURATION" | "NESTED" | "BINARY";
