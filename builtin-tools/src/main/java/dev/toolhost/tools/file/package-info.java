/** The tools that read, write and edit one file. */
@NullMarked
package dev.toolhost.tools.file;

import org.jspecify.annotations.NullMarked;
