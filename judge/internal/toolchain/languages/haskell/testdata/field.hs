import Control.Concurrent (threadDelay)
import Control.Exception (evaluate)
import Control.Monad
import qualified Data.ByteString.Char8 as B
import System.Exit
import System.IO

deep :: Int -> Int
deep 0 = 0
deep n = deep (n - 1) + 1

block :: Int -> Int -> IO B.ByteString
block mib i = evaluate (B.replicate (mib * 1048576) (toEnum (i `mod` 256)))

main :: IO ()
main = do
  [what, word, x] <- lines <$> getContents
  case what of
    "deep" -> void (evaluate (deep 200000))
    "garbage" -> mapM_ (block 1) [1 .. 300]
    "fits" -> void (block 72 1)
    "creep" -> mapM (block 1) [1 .. 140] >>= print . sum . map (B.count 'x')
    "huge" -> void (block 100000 1)
    "throw" -> error "boom"
    "flood" -> forever (putStrLn (replicate 999 ' '))
    "bulk" -> B.putStr (B.replicate 2000000 ' ') >> B.hPut stderr (B.replicate 9000000 ' ')
    "idle" -> threadDelay 600000000
    _ -> pure ()
  putStrLn =<< case what of
    "accents" -> pure (unwords [word, show (length word), show (2 * read x :: Double)])
    "file" -> takeWhile (/= '\n') <$> readFile "input.txt"
    _ -> pure what
  exitWith (if what == "exit" then ExitFailure 1 else ExitSuccess)
