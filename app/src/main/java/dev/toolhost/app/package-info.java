/** The program's entry point, which ties the front ends to the process. */
@NullMarked
package dev.toolhost.app;

import org.jspecify.annotations.NullMarked;
