uri: db://schema
description: The statements that define the shop's database.
sqlite: shop.db
