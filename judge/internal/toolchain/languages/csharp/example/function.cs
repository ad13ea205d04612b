public class Solution {
    public int Add(int a, int b) {
        return a + b;
    }
}
