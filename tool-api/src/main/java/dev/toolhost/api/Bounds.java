package dev.toolhost.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Inclusive limits on an input field: a number's value, a string's length or a list's size. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Bounds {
  long min() default Long.MIN_VALUE;

  long max() default Long.MAX_VALUE;
}
