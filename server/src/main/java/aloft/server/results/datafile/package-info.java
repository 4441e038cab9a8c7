/** Finds out how a data file is laid out, and writes the code that reads it in each language. */
package aloft.server.results.datafile;
