/** Works out what a bash script would run, read and write, and says where that cannot be known. */
@NullMarked
package dev.toolhost.runtime.shell;

import org.jspecify.annotations.NullMarked;
