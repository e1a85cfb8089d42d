// A client-rendered shop: an empty shell, a large bundle, then data.
import { AppBar, Card, CardContent, Chip, CircularProgress, Rating, Toolbar, Typography } from "@mui/material";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Shop() {
  const [goods, setGoods] = useState(null);
  useEffect(() => void fetch("/goods").then((reply) => reply.json()).then(setGoods), []);
  return (
    <>
      <AppBar position="static"><Toolbar>Chandlery</Toolbar></AppBar>
      <main>
        {goods?.map(({ name, about }) => (
          <Card key={name}>
            <CardContent>
              <Typography variant="h2">{name}</Typography>
              <Typography>{about}</Typography>
              <Rating value={4} readOnly /> <Chip label="In stock" />
            </CardContent>
          </Card>
        )) ?? <CircularProgress />}
      </main>
    </>
  );
}

createRoot(document.getElementById("root")).render(<Shop />);
