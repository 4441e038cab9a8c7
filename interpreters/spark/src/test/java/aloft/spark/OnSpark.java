package aloft.spark;

import aloft.repl.kit.Session;

/** Tests that hold wherever tasks run. Each master's test class has them all. */
interface OnSpark {
  /** One session for all of the tests. */
  Session scala();

  Session sql();
}
