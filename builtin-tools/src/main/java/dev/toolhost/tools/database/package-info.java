/** Read-only queries on SQLite files. */
@NullMarked
package dev.toolhost.tools.database;

import org.jspecify.annotations.NullMarked;
