example.WordCount
