import type {
  Download,
  NoteId,
  ParagraphId,
  Query,
  QueryResult,
  Rows,
  Selection,
  Table,
  TableQuery,
} from "../generated/messages";
import { pathOfNote } from "../output/stored";
import { accepted, bodyOf } from "../server/api";
import { followDownloadLink } from "../server/files";
import { call } from "../server/login";
import { ALL } from "./selection";
import type { Row } from "./values";

const MAX_PAGE = 10_000;
const CONFLICT = 409;

/** Where an output stands. */
export interface Place {
  readonly noteId: NoteId;
  readonly paragraphId: ParagraphId;
  readonly index: number;
  /** For an output of a note's past, the path that takes the place of the note's. */
  readonly base?: string;
}

export interface Question {
  readonly selection: Selection;
  readonly shape: Query;
  /** Whether the answer is the paragraph's chart. */
  readonly keep?: boolean;
}

/** How many rows the result has, or null while the server lacks some of them. */
export function totalOf({ table, rest }: Rows): number | null {
  if (!table.truncated) return table.rows.length;
  return rest?.state === "FETCHED" ? rest.rows : null;
}

/** The calls about one result. A new run gets a new one, by which old answers are told apart. */
export class Source {
  private readonly path: string;

  constructor(
    { noteId, paragraphId, index, base }: Place,
    /** The rows that the note holds. */
    readonly table: Table,
    readonly total: number | null,
  ) {
    const paragraph = encodeURIComponent(paragraphId);
    this.path = `${base ?? pathOfNote(noteId)}/paragraphs/${paragraph}/outputs/${index}/rows`;
  }

  /** Never starts a fetch. */
  ask(question: Question): Promise<QueryResult> {
    return bodyOf(call(...this.request(question)));
  }

  request({ selection, shape, keep = false }: Question) {
    const body: TableQuery = { selection, shape, fetch: false, keep };
    return [this.path, { method: "POST", body }] as const;
  }

  /** Takes as many requests as it has to, since a page of huge cells comes back short. */
  async read(selection: Selection, from: number, count: number) {
    let rows: readonly Row[] = [];
    for (;;) {
      const offset = from + rows.length;
      const limit = Math.min(count - rows.length, MAX_PAGE);
      const page = await this.ask({ selection, shape: { kind: "Page", offset, limit } });
      rows = rows.concat(page.table.rows);
      if (from + rows.length >= Math.min(from + count, page.rowCount)) {
        return { rows, rowCount: page.rowCount };
      }
      if (page.table.rows.length === 0) throw new Error(`Row ${offset + 1} is too large to show.`);
    }
  }

  /** The output's `rest` tells how it goes, and why if it fails. */
  async fetchFullResult(): Promise<void> {
    const shape = { kind: "Page", offset: 0, limit: 0 } as const;
    const body: TableQuery = { selection: ALL, shape, fetch: true, keep: false };
    const reply = call(this.path, { method: "POST", body });
    if ((await reply).status !== CONFLICT) await accepted(reply);
  }

  async cancelFetch(): Promise<void> {
    await accepted(call(`${this.path}/fetch`, { method: "DELETE" }));
  }

  /** The file goes from the server straight to disk, however large it is. */
  async download(body: Download): Promise<void> {
    await followDownloadLink(call(`${this.path}/links`, { method: "POST", body }));
  }
}
