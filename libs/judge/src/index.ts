export { commandFacts, type CommandFacts } from './commands/command-facts';
export { missingProgram } from './commands/missing-program';
export { addedLines, type AddedLine } from './diff/added-lines';
export { diffWarnings } from './diff/diff-warnings';
export type { Files } from './files';
export type { StepName } from './mechanical/mechanical-file';
export { mechanicalPlan, type MechanicalPlan } from './mechanical/mechanical-plan';
export { partsOf } from './mechanical/parts-of';
export { parseCoverage } from './mechanical/parse-coverage';
export { planProof, type ProofEdit, type ProofInput, type ProofPlan } from './proof/plan-proof';
export { isTestFile } from './proof/test-files';
export {
  failedTests,
  newlyFailing,
  reportProblem,
  type ReportContext,
} from './reports/compare-reports';
export { parseTestReport } from './reports/parse-test-report';
export type { TestCounts, TestReport, TestResult, TestStatus } from './reports/report';
export { objectsToWitness } from './watch/witnessed-sources';
export { doubtOf, NOTES, witnessEnv, WITNESS_FILES } from './watch/witness';
export { passProblem, watchCheck, type CheckWatch, type GreenRun } from './watch/watch-check';
export { isDocument } from './documents';
