uri: db:///{table}/{id}
description: One row of the shop's database, by table and primary key.
sqlite: shop.db
