import { useState } from "react";
import type { Output, Paragraph } from "../generated/messages";

/**
 * The paragraph's outputs, or those of the run before until a new run has its first. The page then
 * does not jump, and a table keeps its sorting.
 */
export function useLingeringOutputs({ outputs, run }: Paragraph): readonly Output[] {
  const [previous, setPrevious] = useState(outputs);
  if (run?.status === "RUNNING" && outputs.length === 0) return previous;
  if (previous !== outputs) setPrevious(outputs);
  return outputs;
}
